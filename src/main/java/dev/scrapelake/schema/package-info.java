/**
 * A dataset's columns and the rules for reading them. Schemas are Avro records with extra
 * properties.
 */
@NullMarked
package dev.scrapelake.schema;

import org.jspecify.annotations.NullMarked;

/**
 * Table definitions with which other query engines read a dataset. Each dialect knows its quoting,
 * its types and how it learns of partitions.
 */
@NullMarked
package dev.scrapelake.query.ddl;

import org.jspecify.annotations.NullMarked;

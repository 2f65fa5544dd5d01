/**
 * Finds the records in files and messages, whatever their compression, encoding, format or damage.
 * It knows no schema: a record comes out as a {@link dev.scrapelake.read.Tree}.
 */
@NullMarked
package dev.scrapelake.read;

import org.jspecify.annotations.NullMarked;

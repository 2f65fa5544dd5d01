/**
 * Writes column batches as Parquet files and reads those files back, with no Hadoop class. Ingest,
 * compaction and replay all go through it.
 */
@NullMarked
package dev.scrapelake.parquet;

import org.jspecify.annotations.NullMarked;

/**
 * Scraped records to typed, partitioned Parquet, exactly once. This package holds only what every
 * other one needs.
 */
@NullMarked
package dev.scrapelake;

import org.jspecify.annotations.NullMarked;

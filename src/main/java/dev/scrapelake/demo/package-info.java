/**
 * Made-up scraper output, the same for the same seed, whose true totals are known. The demo ingests
 * it, and the benchmark builds its feeds on it.
 */
@NullMarked
package dev.scrapelake.demo;

import org.jspecify.annotations.NullMarked;

/**
 * Drafts a schema from a sample of a feed, and reports what a schema would make of a feed. Both go
 * through the reader and the rules that ingest uses.
 */
@NullMarked
package dev.scrapelake.infer;

import org.jspecify.annotations.NullMarked;

/**
 * Writes the files that replace others, for compaction, replay and the retraction of open ends.
 * Each is checked before it is staged, and the log is told where its open ends went.
 */
@NullMarked
package dev.scrapelake.rewrite;

import org.jspecify.annotations.NullMarked;

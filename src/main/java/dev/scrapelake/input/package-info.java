/**
 * What {@code --input} names, and which parts of it a dataset has not read yet. The commit log is
 * the only record of progress.
 */
@NullMarked
package dev.scrapelake.input;

import org.jspecify.annotations.NullMarked;

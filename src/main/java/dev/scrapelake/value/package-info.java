/**
 * Reads one scraped scalar, such as a price or a time, as a value of its column's type. What could
 * be read in two ways is never guessed: it does not fit, and the caller rescues it.
 */
@NullMarked
package dev.scrapelake.value;

import org.jspecify.annotations.NullMarked;

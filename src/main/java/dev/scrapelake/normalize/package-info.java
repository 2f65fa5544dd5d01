/**
 * Turns records into typed rows by a schema. What does not fit goes to {@code _rescued} or becomes
 * a reject, and all of it is counted.
 */
@NullMarked
package dev.scrapelake.normalize;

import org.jspecify.annotations.NullMarked;

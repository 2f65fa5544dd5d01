/**
 * A dataset's layout, and the commit log that records what it holds and what input that came from.
 * Every command that changes a dataset does so through a {@link dev.scrapelake.dataset.Run}.
 */
@NullMarked
package dev.scrapelake.dataset;

import org.jspecify.annotations.NullMarked;

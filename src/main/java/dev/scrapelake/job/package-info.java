/**
 * The Flink jobs, and the embedded cluster that runs them on a laptop. Nothing below this package
 * knows of Flink.
 */
@NullMarked
package dev.scrapelake.job;

import org.jspecify.annotations.NullMarked;

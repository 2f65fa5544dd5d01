/**
 * The command line: a class for each command. Results go to stdout, progress and errors to stderr.
 */
@NullMarked
package dev.scrapelake.cli;

import org.jspecify.annotations.NullMarked;

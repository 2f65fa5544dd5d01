/**
 * Gets rows out of a dataset: SQL through embedded DuckDB, shown as a table or written as CSV, JSON
 * or a workbook. The files to read always come from the commit log.
 */
@NullMarked
package dev.scrapelake.query;

import org.jspecify.annotations.NullMarked;

/**
 * What a dataset holds and how it is doing, from its commit log and its files' footers. One
 * inspection is shown as text, as JSON or as a page.
 */
@NullMarked
package dev.scrapelake.query.inspect;

import org.jspecify.annotations.NullMarked;

package dev.scrapelake.dataset;

import org.jspecify.annotations.Nullable;

/**
 * A file's last record that had no end when a finite run took it. If the file grows, the row is
 * taken out again and the whole record is read, so the log always knows where the row is: a commit
 * that removes its file must say where it went.
 *
 * @param input the id of the input
 * @param from where the record starts
 * @param context the reader's context at {@code from}
 * @param file the key of the data or rejects file that has the row; null if there is none
 * @param row its index in that file
 */
public record OpenEnd(
    String input, long from, @Nullable String context, @Nullable String file, long row) {
  public OpenEnd movedTo(@Nullable String newFile, long newRow) {
    return new OpenEnd(input, from, context, newFile, newRow);
  }
}

package dev.scrapelake.input;

import dev.scrapelake.dataset.Content;
import dev.scrapelake.dataset.Span;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a file for one reader.
 *
 * @param id the id of its {@link Input}
 * @param look see {@link Input#look}
 * @param content its fingerprint; null for a new file that the reader is the first to open
 * @param span ends at {@link #END} if it runs to the file's end. Its context is that of its start
 */
public record FilePart(
    String id, long look, ListedFile file, @Nullable Content content, Span span) {
  public static final long END = Long.MAX_VALUE;

  FilePart of(Span other) {
    return new FilePart(id, look, file, content, other);
  }

  /** About the bytes to read. */
  public long bytes() {
    return Math.max(1, Math.min(span.to(), file.size()) - span.from());
  }
}

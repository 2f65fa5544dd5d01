package dev.scrapelake.demo;

import java.util.List;

/** The file format of a made-up feed. */
public sealed interface FeedFormat {
  FeedFormat JSON_LINES = new Json("\n", "\n");

  /** JSON objects with {@code between} between them and {@code end} after the last. */
  record Json(String between, String end) implements FeedFormat {}

  /** A header of these columns, then a line a record. */
  record Csv(List<String> columns) implements FeedFormat {}
}

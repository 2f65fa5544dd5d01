package dev.scrapelake.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The tab-separated tables beside this package's classes. Those under {@code jdk/} are written from
 * the JDK's locale data ahead of time, as walking all its locales takes a second.
 */
final class WordTable {
  private WordTable() {}

  static List<String[]> rows(String name) {
    try (InputStream in = requireNonNull(WordTable.class.getResourceAsStream(name), name)) {
      List<String[]> rows = new ArrayList<>();
      for (String line : new String(in.readAllBytes(), UTF_8).split("\n", -1)) {
        if (!line.isBlank() && !line.startsWith("#")) {
          rows.add(line.stripTrailing().split("\t", -1));
        }
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

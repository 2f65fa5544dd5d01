package dev.scrapelake.bench;

import dev.scrapelake.demo.Totals;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** Compares what a contender wrote or printed with what the generator knows. */
final class Checks {
  private Checks() {}

  /** Reads every value of every row, and returns the size of the data files. */
  static long data(Feed input, Path dataset) throws Exception {
    Totals totals = input.totals();
    numbers(
        "rows, cents, checksum and misplaced rows",
        Sql.totals(input.schema(), dataset),
        List.of(totals.rows(), totals.cents(), totals.checksum(), 0L));
    return PathUtils.sizeOfDirectory(dataset.resolve("data"));
  }

  /**
   * DuckDB loses the good row after a line that is cut off at a colon. That is let pass, up to one
   * row for a hundred bad ones, and then only the count is checked.
   */
  static long peerData(Feed input, Path dataset) throws Exception {
    long lost =
        input.totals().rows()
            - Long.parseLong(
                DuckDbPeer.run("SELECT count(*) FROM " + Sql.data(dataset)).get(0).get(0));
    if (lost <= 0 || lost > input.totals().rejected() / 100) {
      return data(input, dataset);
    }
    System.err.println("The peer lost " + lost + " good rows beside damaged ones.");
    return PathUtils.sizeOfDirectory(dataset.resolve("data"));
  }

  static long dataAndRejects(Feed input, Path dataset) throws Exception {
    String files = Sql.text(dataset.resolve("rejects/**/*.parquet"));
    boolean any = !DuckDbPeer.run("FROM glob(" + files + ")").isEmpty();
    numbers(
        "rejects",
        any ? "SELECT count(*) FROM " + files : "SELECT 0",
        List.of(input.totals().rejected()));
    return data(input, dataset);
  }

  /** A compaction that left the files as they were would have the right totals too. */
  static long merged(Feed input, Path dataset) throws Exception {
    int files = DuckDbPeer.run("FROM glob(" + Sql.dataFiles(dataset) + ")").size();
    if (files > AgedDatasets.SMALL_FILES / 10) {
      throw new IllegalStateException(files + " files are left");
    }
    return data(input, dataset);
  }

  static long csv(Feed input, Path file) throws Exception {
    numbers(
        "rows and cents",
        "SELECT count(*), sum(price::DECIMAL(12, 2)) * 100 FROM read_csv(%s, all_varchar = true)"
            .formatted(Sql.text(file)),
        List.of(input.totals().rows(), input.totals().cents()));
    return Files.size(file);
  }

  /** For commands that write nothing: each of the words or numbers is in what they print. */
  static Contender.Check prints(List<?> words) {
    return printed -> {
      List<String> found =
          List.of(printed.replaceAll("(?<=\\d),(?=\\d{3})", "").split("[^\\w.]+|\\.(?!\\d)", -1));
      for (Object word : words) {
        if (!found.contains(word.toString())) {
          throw new IllegalStateException("it should have printed " + word + ":\n" + printed);
        }
      }
      return 0;
    };
  }

  private static void numbers(String what, String sql, List<Long> expected) throws Exception {
    List<Long> found =
        DuckDbPeer.run(sql).get(0).stream()
            .map(number -> number == null ? 0 : new BigDecimal(number).longValueExact())
            .toList();
    if (!found.equals(expected)) {
      throw new IllegalStateException(what + " are " + found + " but should be " + expected);
    }
  }
}

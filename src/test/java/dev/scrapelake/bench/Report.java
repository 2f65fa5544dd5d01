package dev.scrapelake.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The Markdown table, a row for each peer of each line. */
final class Report {
  private static final String NOTHING = "–";

  private Report() {}

  static String head(int runs, long seed, String heap) throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return String.format(
        Locale.ROOT,
        """
        %s, %d cores, %.0f GB of memory, %s, Java %s. Heap %s, seed %d, runs of each: %d.

        | Line | Rows | Seconds | Peak MB | Written MB | Peer | Its seconds | Its peak MB | Its written MB | Speed | Size |
        |---|--:|--:|--:|--:|---|--:|--:|--:|--:|--:|""",
        processor(),
        system.getAvailableProcessors(),
        system.getTotalMemorySize() / 1e9,
        system.getName(),
        System.getProperty("java.version"),
        heap,
        seed,
        runs);
  }

  /** The first result is ours. With none, the line could not be set up. */
  static List<String> rows(String line, long rows, List<Result> results) {
    String start = String.format(Locale.ROOT, "| %s | %,d | ", line, rows);
    if (results.size() < 2) {
      return List.of(
          start + (results.isEmpty() ? "failed | |" : figures(results.get(0))) + " | | | | | | |");
    }
    Result ours = results.get(0);
    return results.stream()
        .skip(1)
        .map(
            peer ->
                start
                    + cells(figures(ours), peer.contender.name(), figures(peer), ratios(ours, peer))
                    + " |")
        .toList();
  }

  private static String figures(Result result) {
    if (result.failed) {
      return cells("failed", NOTHING, NOTHING);
    }
    return cells(
        number("%.2f", result.seconds()),
        number("%,.0f", result.peakBytes() / 1e6),
        number(result.bytesWritten < 10e6 ? "%.2f" : "%,.0f", result.bytesWritten / 1e6));
  }

  private static String ratios(Result ours, Result peer) {
    if (ours.failed || peer.failed) {
      return cells(NOTHING, NOTHING);
    }
    double size = peer.bytesWritten == 0 ? 0 : (double) ours.bytesWritten / peer.bytesWritten;
    return cells(number("%.2fx", ours.speedAgainst(peer)), number("%.2fx", size));
  }

  private static String number(String format, double value) {
    return value == 0 ? NOTHING : String.format(Locale.ROOT, format, value);
  }

  private static String cells(String... cells) {
    return String.join(" | ", cells);
  }

  private static String processor() throws IOException {
    Path described = Path.of("/proc/cpuinfo");
    return (Files.exists(described) ? Files.readAllLines(described) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
  }
}

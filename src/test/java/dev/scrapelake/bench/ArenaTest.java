package dev.scrapelake.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArenaTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  @Test
  void theStockJobAndDuckDbReachTheGeneratorsTotals() throws Exception {
    Feed input = Feed.of(Shape.CLEAN, 500, 3, folder);
    try (Arena arena = new Arena(folder, "512m")) {
      List<Contender> peers = Line.ALL.get(0).setup().contenders(input, arena).subList(1, 3);

      List<Result> results = race(arena, peers, 1);

      assertThat(log.toString(UTF_8)).isEmpty();
      assertThat(results).allSatisfy(result -> assertThat(result.bytesWritten).isPositive());
      assertThat(arena.output()).doesNotExist();
    }
  }

  @Test
  void oneChangedValueFailsTheCheck() throws Exception {
    Feed input = Feed.of(Shape.CLEAN, 100, 3, folder);
    Path file = input.list().get(0);
    Files.writeString(file, Files.readString(file).replaceFirst("https:", "http:"));
    DuckDbPeer.run(Sql.ingest(input, folder));

    assertThatThrownBy(() -> Checks.data(input, folder))
        .hasMessageContaining((input.totals().checksum() - 1) + ", 0] but should be");
  }

  @Test
  void aFailedContenderIsReportedAndTheOthersGoOn() throws Exception {
    try (Arena arena = new Arena(folder, "512m")) {
      List<Result> results =
          race(
              arena,
              List.of(
                  shell("ours", "echo 1,234 rows."),
                  shell("crashes", "echo no space >&2; exit 7"),
                  shell("miscounts", "echo 12345 rows.")),
              2);

      assertThat(results).map(result -> result.runs.size()).containsExactly(2, 0, 0);
      assertThat(log.toString(UTF_8))
          .contains(
              "crashes failed: exit status 7\nno space",
              "miscounts failed: it should have printed 1234");
      assertThat(Report.rows("line", 1234, results))
          .hasSize(2)
          .allSatisfy(row -> assertThat(row).endsWith("| failed | – | – | – | – |"));
    }
  }

  @Test
  void speedIsTheMedianOverPairsOfRuns() {
    assertThat(Report.rows("clean", 20_000, List.of(result(30e6, 1, 4, 2), result(40e6, 5, 8, 12))))
        .containsExactly(
            "| clean | 20,000 | 2.00 | 300 | 30 | peer | 8.00 | 300 | 40 | 5.00x | 0.75x |");
  }

  private static Result result(double bytes, double... seconds) {
    Result result = new Result(shell("peer", "true"));
    result.bytesWritten = (long) bytes;
    Arrays.stream(seconds).forEach(time -> result.runs.add(new Timing(time, 300_000_000, "")));
    return result;
  }

  private static Contender shell(String name, String script) {
    return new Contender(
        name, List.of("sh", "-c", script), Map.of(), () -> {}, Checks.prints(List.of(1234)));
  }

  private List<Result> race(Arena arena, List<Contender> contenders, int runs) throws IOException {
    return arena.race(contenders, runs, new PrintStream(log, true, UTF_8));
  }
}

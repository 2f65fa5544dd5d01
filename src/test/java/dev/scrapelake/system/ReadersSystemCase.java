package dev.scrapelake.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.testing.Cli;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other programs read a dataset that has every type, as it was ingested and after compaction. */
class ReadersSystemCase {
  private static final Path SCRIPTS = Programs.PROJECT.resolve("src/test/resources/readers");
  private static final Path SCHEMA = SCRIPTS.resolve("every-type.avsc");

  /**
   * Enough for several pages, and for the writer to give up dictionaries as it does on real feeds.
   */
  private static final int ROWS = 60_000;

  @TempDir static Path folder;
  private static Path input;
  private static Path ingested;
  private static Path compacted;

  @BeforeAll
  static void ingest() throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(SCRIPTS.resolve("every-type.jsonl")));
    IntStream.rangeClosed(lines.size() + 1, ROWS)
        .mapToObj(ReadersSystemCase::record)
        .forEach(lines::add);
    input = Files.write(folder.resolve("all.jsonl"), lines);
    Path first = Files.write(folder.resolve("first.jsonl"), lines.subList(0, ROWS / 2));
    Path second = Files.write(folder.resolve("second.jsonl"), lines.subList(ROWS / 2, ROWS));
    ingested = folder.resolve("ingested");
    compacted = folder.resolve("compacted");
    for (Path dataset : List.of(ingested, compacted)) {
      for (Path half : List.of(first, second)) {
        Cli.succeed(
            "ingest",
            "--input",
            half,
            "--output",
            dataset,
            "--schema",
            SCHEMA,
            "--partition-by",
            "source,scrape_date");
      }
    }
    Cli.succeed("compact", compacted, "--sort-by", "price");
    assertThat(files(compacted)).isLessThan(files(ingested));
  }

  @Test
  void pythonReadersAndTheDefinitionsGiveBackTheInput() throws IOException {
    readWithPython(ingested, "duckdb", "pyarrow", "pandas", "polars", "spark");
  }

  @Test
  void pythonReadersGiveBackTheInputAfterCompaction() throws IOException {
    readWithPython(compacted, "duckdb", "pyarrow", "pandas", "polars");
  }

  @Test
  void readersInRGiveBackTheInput() {
    for (Path dataset : List.of(ingested, compacted)) {
      assertThat(run("Rscript", List.of(SCRIPTS.resolve("read.R"), dataset)))
          .containsExactly("arrow " + ROWS, "nanoparquet " + ROWS);
    }
  }

  private static void readWithPython(Path dataset, String... readers) throws IOException {
    List<Object> arguments =
        new ArrayList<>(List.of(SCRIPTS.resolve("read.py"), dataset, SCHEMA, input));
    for (String dialect : List.of("duckdb", "spark")) {
      arguments.add(
          Files.writeString(
              folder.resolve(dialect + ".sql"),
              Cli.succeed("ddl", dataset, "--dialect", dialect, "--table", "every_type").out()));
    }
    arguments.addAll(List.of(readers));
    assertThat(run("python", arguments))
        .isEqualTo(Stream.of(readers).map(reader -> reader + " " + ROWS).toList());
  }

  private static List<String> run(String program, List<?> arguments) {
    Path bin = Programs.readers().resolve("bin");
    Map<String, String> environment =
        Map.of(
            "PATH",
            bin + ":" + System.getenv("PATH"),
            "JAVA_HOME",
            System.getProperty("java.home"),
            "SPARK_LOCAL_IP",
            "127.0.0.1",
            "LC_ALL",
            "C.UTF-8",
            "TZ",
            "Pacific/Chatham");
    try (Child child =
        new Child(
            "readers-" + program,
            environment,
            Stream.concat(Stream.of(bin.resolve(program)), arguments.stream()).toList())) {
      return child.succeed().lines().map(String::strip).toList();
    }
  }

  private static int files(Path dataset) {
    return Cli.succeed("inspect", dataset, "--json").json().get("files").asInt();
  }

  /**
   * The grades come last first, and one never comes, so that only the schema can give their order.
   */
  private static String record(int id) {
    return """
        {"id":%1$s,"source":"bulk","title":"Item %1$s of many","price":%2$s,"wide":%2$s,"barcode":%3$s,"ratio":%1$s.25,"in_stock":%4$s,\
        "scraped_at":"%5$s","grade":"%6$s","tags":["t%7$s"],"specs":{"n":"%1$s"},"seller":{"name":"s%7$s","order":%1$s},\
        "offers":[{"amount":%2$s,"seen":"%5$s"}]}"""
        .formatted(
            id,
            BigDecimal.valueOf(id, 2),
            id * 7919L * id,
            id % 3 == 0,
            Instant.parse("2026-08-03T00:00:00Z").plusSeconds(id),
            id % 2 == 1 ? "mint" : "poor",
            id % 10);
  }
}

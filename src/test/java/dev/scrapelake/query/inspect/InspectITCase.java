package dev.scrapelake.query.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.scrapelake.query.Samples;
import dev.scrapelake.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectITCase {
  @TempDir Path folder;

  @Test
  void theFiguresComeFromFootersAndTheLogAlone() throws IOException {
    Path dataset = Samples.copy(Samples.everyType(), folder.resolve("lake"));
    long bytes = 0;
    for (Path file : Samples.files(dataset.resolve("data"))) {
      Samples.ruinChunks(file, "true");
      bytes += Files.size(file);
    }
    JsonNode report =
        Cli.succeed("inspect", dataset, "--json", "--html", folder.resolve("page.html")).json();

    assertThat(
            Stream.of(
                    "/rows",
                    "/files",
                    "/bytes",
                    "/firstScrape",
                    "/lastScrape",
                    "/rejects/rows",
                    "/rejects/reasons/0/rows",
                    "/partitions/0/path")
                .map(key -> report.at(key).asText()))
        .containsExactly(
            "6",
            "6",
            Long.toString(bytes),
            "2026-08-01T10:00:00Z",
            "2026-08-02T03:00:00Z",
            "1",
            "1",
            "source=%6Eull/scrape_date=2026-08-02");
    Map<String, Integer> filled = new HashMap<>();
    report
        .get("columns")
        .forEach(column -> filled.put(column.get("name").asText(), column.get("filled").asInt()));
    assertThat(filled)
        .containsAllEntriesOf(
            Map.of(
                "id",
                6,
                "source",
                5,
                "title",
                5,
                "price",
                3,
                "ratio",
                3,
                "specs",
                1,
                "offers",
                1,
                "seller.name",
                2,
                "seller.order",
                1,
                "_rescued",
                0));
    assertThat(Cli.succeed("inspect", dataset).out())
        .contains(
            "6 rows in 6 files and 6 partitions by source,scrape_date",
            "1 reject;",
            "FROM rejects");
  }

  @Test
  void aBrokenSelectorShowsWithItsSourceAndDay() throws IOException {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < 800; i++) {
      int day = 1 + i / 200;
      boolean broken = i % 2 == 0 && day > 2;
      lines.add(
          "{\"id\":%s,\"source\":\"%s\",\"%s\":5,\"scraped_at\":\"2026-08-0%sT10:00:00Z\"}"
              .formatted(
                  i,
                  i % 2 == 0 ? "\\\"><script>" : "shop",
                  broken ? "<i>\\u001b[2J" : "price",
                  day));
    }
    Path dataset = folder.resolve("lake");
    Cli.succeed(
        "ingest",
        "--input",
        Files.write(folder.resolve("in.jsonl"), lines),
        "--output",
        dataset,
        "--schema",
        Samples.SCHEMA);

    assertThat(Cli.succeed("inspect", dataset).out())
        .contains(
            "- price has been filled in 50.0% of rows since 2026-08-03, down from 100%.",
            "not in the schema", "--partition-by year,month")
        .doesNotContain("\u001b");
    Cli.succeed("inspect", dataset, "--html", folder.resolve("page.html"));
    assertThat(Files.readString(folder.resolve("page.html")))
        .contains(
            "<b>price</b> from &quot;&gt;&lt;script&gt; has been filled in 0% of rows since 2026-08-03",
            "2026-08-04, shop: 100 rows", "2026-08-03: 0% of 100 rows")
        .doesNotContain("<script", "<i>", "src=", "href=");
  }

  @Test
  void anEmptyDatasetShowsItsColumns() throws IOException {
    Path dataset = Samples.empty(folder.resolve("lake"), "scrape_date");
    assertThat(Cli.succeed("inspect", dataset, "--html", folder.resolve("page.html")).out())
        .contains("0 rows in 0 files", "decimal(12,2)")
        .doesNotContain("Advice", "NaN");
    assertThat(Files.readString(folder.resolve("page.html"))).contains("seller.order");
  }
}

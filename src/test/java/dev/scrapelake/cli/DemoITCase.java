package dev.scrapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.demo.Crawl;
import dev.scrapelake.demo.FeedFormat;
import dev.scrapelake.demo.Totals;
import dev.scrapelake.testing.Cli;
import dev.scrapelake.testing.Duck;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoITCase {
  @TempDir Path folder;

  @Test
  void ingestsTheEventsExactlyOnceHoweverOftenItRuns() throws IOException {
    Path output = Files.createDirectory(folder.resolve("Ann's demo"));
    Path notes = Files.writeString(output.resolve("notes.txt"), "mine");
    Totals truth =
        Crawl.ofPriceEvents(1, 100_000)
            .write(0, 1, FeedFormat.JSON_LINES, OutputStream.nullOutputStream());

    for (int run = 0; run < 2; run++) {
      String shown = Cli.succeed("demo", "--output", output).out();

      assertThat(shown)
          .contains(
              "JSON Lines", "CSV, gzipped", "Parquet, with the rejects", "Ann'\\''s demo/prices'");
      assertThat(shown).containsPattern("kaufhalle-de\\W+EUR\\W+\\d");
      assertThat(
              Duck.row(
                  output.resolve("prices"),
                  """
                  SELECT count(*), count(_rescued), sum((price * 100)::BIGINT),
                    sum(length(source || sku || currency) + (price * 100)::BIGINT + in_stock::INT + epoch_us(scraped_at) % 1000003)
                  FROM t"""))
          .map(Long::valueOf)
          .containsExactly(truth.rows(), 0L, truth.cents(), truth.checksum());
      assertThat(Duck.rejects(output.resolve("prices"), "SELECT count(*) FROM t"))
          .containsExactly(List.of(Long.toString(truth.rejected())));
    }
    assertThat(truth.rejected()).isBetween(150L, 250L);
    assertThat(notes).hasContent("mine");
  }

  @Test
  void leavesAloneWhatItDidNotWrite() throws IOException {
    for (String name : List.of("price-events.jsonl", "price-event.avsc", "prices")) {
      Path output = Files.createTempDirectory(folder, "demo");
      Path mine = Files.writeString(output.resolve(name), "mine");

      Cli result = Cli.run("demo", "--output", output);

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err()).contains(mine + " is in the way", "--output").hasLineCount(1);
      assertThat(output.toFile().list()).containsExactly(name);
      assertThat(mine).hasContent("mine");
    }
  }

  @Test
  void refusesAnOutputThatIsNoLocalFolder() {
    Cli result = Cli.run("demo", "--output", "s3://bucket/demo");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("local folder");
  }
}

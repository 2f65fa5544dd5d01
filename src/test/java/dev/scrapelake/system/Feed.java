package dev.scrapelake.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.testing.Duck;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Numbered price events for {@code schemas/price-event.avsc}, and the totals that a dataset must
 * have if it holds each once. One in 50 is a reject, and one in 10 has a key that the schema lacks.
 */
final class Feed {
  static final Path SCHEMA = Programs.PROJECT.resolve("schemas/price-event.avsc");

  /** The number of scrape dates. */
  static final int DAYS = 3;

  private long records;
  private long rejects;
  private long withSeller;
  private long cents;

  synchronized String next() {
    long id = records++;
    long price = 100 + id * 37 % 90_000;
    boolean reject = id % 50 == 0;
    boolean seller = id % 10 == 1;
    rejects += reject ? 1 : 0;
    withSeller += seller ? 1 : 0;
    cents += reject ? 0 : price;
    return String.format(
        Locale.ROOT,
        "{\"source\":\"shop-%d\",\"sku\":\"%d\",\"price\":\"%s\",%s\"scraped_at\":\"2026-05-0%dT12:00:00Z\"}",
        id % 7,
        id,
        reject ? "Call us" : "€" + BigDecimal.valueOf(price, 2),
        seller ? "\"seller\":\"Acme\"," : "",
        1 + id % DAYS);
  }

  synchronized long records() {
    return records;
  }

  synchronized long rejects() {
    return rejects;
  }

  synchronized long withSeller() {
    return withSeller;
  }

  synchronized void assertHeldOnceBy(Path dataset) {
    String rows = Long.toString(records - rejects);
    assertThat(Duck.row(dataset, "SELECT count(*), count(DISTINCT sku), sum(price) FROM t"))
        .as("rows, unique ids and the sum of prices")
        .containsExactly(rows, rows, BigDecimal.valueOf(cents, 2).toPlainString());
    assertThat(Duck.rejects(dataset, "SELECT count(*), count(DISTINCT raw) FROM t").get(0))
        .as("rejects, and unique rejects")
        .containsExactly(Long.toString(rejects), Long.toString(rejects));
  }
}

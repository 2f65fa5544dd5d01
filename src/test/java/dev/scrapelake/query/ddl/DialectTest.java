package dev.scrapelake.query.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.query.Samples;
import dev.scrapelake.testing.Cli;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB's and Spark's definitions are also run: see {@code ReadersSystemCase}. */
class DialectTest {
  @TempDir Path folder;

  private static String define(Path dataset, String dialect) {
    return Cli.succeed(
            "ddl", dataset, "--dialect", dialect, "--location", "s3://lake/Shop's Prices")
        .out();
  }

  @Test
  void athenaProjectsDateLevelsWithTheFoldersPadding() throws IOException {
    assertThat(define(Samples.empty(folder, "grade,year,month,day"), "athena"))
        .contains(
            "CREATE EXTERNAL TABLE `shop_s_prices` (",
            "`seller` STRUCT<`name`: STRING, `order`: INT>",
            "`offers` ARRAY<STRUCT<`amount`: DECIMAL(18,2), `seen`: TIMESTAMP>>",
            "PARTITIONED BY (`grade` STRING, `year` INT, `month` INT, `day` INT)",
            "'projection.grade.values' = 'fair,good,mint,poor'",
            "'projection.month.digits' = '2'",
            "= 's3://lake/Shop\\'s Prices/data/grade=${grade}/year=${year}/month=${month}/day=${day}/'")
        .containsOnlyOnce("`grade`");
  }

  @Test
  void athenaListsPartitionsWhereProjectionWouldLoseRows() throws IOException {
    assertThat(define(Samples.everyType(), "athena"))
        .contains("PARTITIONED BY (`source` STRING, `scrape_date` DATE)", "MSCK REPAIR TABLE")
        .doesNotContain("projection.");
  }

  @Test
  void trinoAndSparkHavePartitionColumnsLast() throws IOException {
    Path dataset = Samples.empty(folder, "source,scrape_date");
    assertThat(define(dataset, "trino"))
        .contains(
            "\"_rescued\" VARCHAR,\n  \"source\" VARCHAR,\n  \"scrape_date\" DATE\n)",
            "ROW(\"name\" VARCHAR, \"order\" INTEGER)",
            "\"weight\" REAL",
            "external_location = 's3://lake/Shop''s Prices/data'",
            "ARRAY['source', 'scrape_date']");
    assertThat(define(dataset, "spark"))
        .contains(
            "`source` STRING,\n  `scrape_date` DATE\n)",
            "LOCATION 's3a://lake/Shop\\'s Prices/data'");
  }

  @Test
  void clickHouseTakesPartitionValuesFromThePath() throws IOException {
    String sql =
        Cli.succeed(
                "ddl",
                Samples.empty(folder, "source,scrape_date"),
                "--dialect",
                "clickhouse",
                "--location",
                "s3://lake/prices",
                "--s3-endpoint",
                "http://127.0.0.1:9")
            .out();
    assertThat(sql)
        .contains(
            "s3('http://127.0.0.1:9/lake/prices/data/*/*/*.parquet'",
            "_path)[-3]",
            "AS Nullable(Date32)) AS `scrape_date`",
            "`scraped_at` DateTime64(6, 'UTC')",
            "`tags` Array(Nullable(String))");
  }
}

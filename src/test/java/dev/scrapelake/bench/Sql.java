package dev.scrapelake.bench;

import dev.scrapelake.demo.Crawl.Style;
import dev.scrapelake.demo.Totals;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * What DuckDB is asked: as a peer that does the same work, and as the reader that checks results.
 */
final class Sql {
  /**
   * Written with full knowledge of the four shops, so it tries no spelling that a row cannot have.
   * Bad rows are dropped, which is less work than keeping them.
   */
  private static final String CLEANING =
      """
      SELECT * FROM (
        SELECT * REPLACE (
          TRY_CAST(CASE source
            WHEN 'bigbox-us' THEN replace(price[2:], ',', '')
            WHEN 'kaufhalle-de' THEN replace(replace(price[:-3], '.', ''), ',', '.')
            WHEN 'highstreet-uk' THEN replace(price[4:-3], ',', '')
            ELSE replace(price[5:], '''', '') END AS DECIMAL(12, 2)) AS price,
          CASE source WHEN 'bigbox-us' THEN currency WHEN 'kaufhalle-de' THEN 'EUR'
            WHEN 'highstreet-uk' THEN 'GBP' ELSE 'CHF' END AS currency,
          CASE in_stock WHEN 'In stock' THEN true WHEN 'Out of stock' THEN false
            ELSE TRY_CAST(in_stock AS BOOLEAN) END AS in_stock,
          CASE source
            WHEN 'bigbox-us' THEN TRY_CAST(scraped_at AS TIMESTAMP)
            WHEN 'kaufhalle-de' THEN try_strptime(scraped_at, '%%Y-%%m-%%d %%H:%%M:%%S.%%f+02:00') - INTERVAL 2 HOUR
            WHEN 'highstreet-uk' THEN try_strptime(scraped_at, '%%a, %%d %%b %%Y %%H:%%M:%%S GMT')
            ELSE make_timestamp_ms(TRY_CAST(scraped_at AS BIGINT)) END AS scraped_at)
        FROM read_json(%s, format = 'newline_delimited', ignore_errors = true, columns = %s))
      WHERE sku IS NOT NULL AND scraped_at IS NOT NULL""";

  private Sql() {}

  static String text(Object value) {
    return "'" + value.toString().replace("'", "''") + "'";
  }

  /** The rows under a dataset's {@code data} folder. */
  static String data(Path dataset) {
    return "read_parquet(" + dataFiles(dataset) + ", hive_partitioning = true)";
  }

  static String dataFiles(Path dataset) {
    return text(dataset.resolve("data/*/*.parquet"));
  }

  static String inputFiles(Feed input) {
    return text(input.files().resolve("*"));
  }

  static String ingest(Feed input, Path dataset) {
    String files = inputFiles(input);
    boolean messy = input.shape().style() == Style.MESSY;
    String columns =
        input.schema().getFields().stream()
            .map(field -> field.name() + ": " + text(messy ? "VARCHAR" : type(field.schema())))
            .collect(Collectors.joining(", ", "{", "}"));
    String reader =
        switch (input.shape().packing()) {
          case CSV ->
              "FROM read_csv(%s, header = true, auto_detect = false, quote = '\"', escape = '\"', columns = %s)";
          case ARRAY -> "FROM read_json(%s, format = 'array', columns = %s)";
          default ->
              messy ? CLEANING : "FROM read_json(%s, format = 'newline_delimited', columns = %s)";
        };
    // Times are read without a zone and marked as UTC afterwards, which spares DuckDB its calendar.
    return write(
        "SELECT * REPLACE (make_timestamptz(epoch_us(scraped_at)) AS scraped_at), scraped_at::DATE AS scrape_date FROM ("
            + reader.formatted(files, columns)
            + ")",
        dataset);
  }

  static String write(String query, Path dataset) {
    return "COPY (%s) TO %s (FORMAT parquet, COMPRESSION zstd, PARTITION_BY (scrape_date))"
        .formatted(query, text(dataset.resolve("data")));
  }

  /** Rows, cents and checksum as {@link Totals} defines them, and the rows in a wrong folder. */
  static String totals(Schema schema, Path dataset) {
    return """
        SELECT count(*), sum(price) * 100, sum(%s),
          count(*) FILTER (make_timestamp(epoch_us(scraped_at))::DATE <> scrape_date)
        FROM %s AS record"""
        .formatted(checksum(schema, "record", 0), data(dataset));
  }

  private static String type(Schema schema) {
    return switch (schema.getType()) {
      case UNION -> type(schema.getTypes().get(1));
      case STRING, ENUM -> "VARCHAR";
      case BOOLEAN -> "BOOLEAN";
      case LONG -> schema.getLogicalType() == null ? "BIGINT" : "TIMESTAMP";
      case BYTES ->
          "DECIMAL(" + decimal(schema).getPrecision() + ", " + decimal(schema).getScale() + ")";
      case ARRAY -> type(schema.getElementType()) + "[]";
      case RECORD ->
          schema.getFields().stream()
              .map(field -> field.name() + " " + type(field.schema()))
              .collect(Collectors.joining(", ", "STRUCT(", ")"));
      default -> throw new IllegalArgumentException("No shape has a column of type " + schema);
    };
  }

  private static String checksum(Schema schema, String value, int depth) {
    String element = "element" + depth;
    return switch (schema.getType()) {
      case UNION -> "coalesce(" + checksum(schema.getTypes().get(1), value, depth) + ", 0)";
      case STRING, ENUM -> "length(" + value + ")";
      case BOOLEAN -> value + "::BIGINT";
      case LONG ->
          schema.getLogicalType() == null
              ? value
              : "epoch_us(" + value + ") % " + Totals.TIME_MODULUS;
      case BYTES ->
          "(" + value + " * " + BigInteger.TEN.pow(decimal(schema).getScale()) + ")::BIGINT";
      case ARRAY ->
          "coalesce(list_sum(list_transform(%s, lambda %s: %s)), 0)::BIGINT"
              .formatted(value, element, checksum(schema.getElementType(), element, depth + 1));
      case RECORD ->
          schema.getFields().stream()
              .map(field -> checksum(field.schema(), value + "." + field.name(), depth))
              .collect(Collectors.joining(" + "));
      default -> throw new IllegalArgumentException("No shape has a column of type " + schema);
    };
  }

  private static LogicalTypes.Decimal decimal(Schema schema) {
    return (LogicalTypes.Decimal) schema.getLogicalType();
  }
}

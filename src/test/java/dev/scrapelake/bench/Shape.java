package dev.scrapelake.bench;

import dev.scrapelake.demo.Crawl.Content;
import dev.scrapelake.demo.Crawl.Style;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A kind of input.
 *
 * @param largeRows the rows of the large size
 * @param columns what the records have beyond a product's fields, as Avro types by name
 */
record Shape(
    String name,
    long largeRows,
    Packing packing,
    Style style,
    Content content,
    Map<String, String> columns) {
  /** How records are put into files. */
  enum Packing {
    LINES("jsonl"),
    ONE_FILE("jsonl"),
    TINY_FILES("jsonl"),
    ARRAY("json"),
    CSV("csv"),
    GZIP("jsonl.gz");

    final String extension;

    Packing(String extension) {
      this.extension = extension;
    }
  }

  private static final String TEXT = "\"string\"";
  private static final String MONEY =
      "{\"type\": \"bytes\", \"logicalType\": \"decimal\", \"precision\": 12, \"scale\": 2}";
  private static final String VARIANT =
      """
      {"type": "record", "name": "Variant", "fields": [{"name": "name", "type": "string"},
        {"name": "price", "type": %s}, {"name": "sizes", "type": %s}]}"""
          .formatted(MONEY, listOf("\"long\""));

  static final Shape CLEAN = products("clean", 20_000_000, Packing.LINES, Style.CLEAN);
  static final Shape ONE_FILE = products("one-file", 20_000_000, Packing.ONE_FILE, Style.CLEAN);
  static final Shape DIRTY = products("dirty", 20_000_000, Packing.LINES, Style.MESSY);
  static final Shape ARRAY = products("array", 10_000_000, Packing.ARRAY, Style.CLEAN);
  static final Shape CSV = products("csv", 15_000_000, Packing.CSV, Style.CLEAN);
  static final Shape GZIP = products("gzip", 10_000_000, Packing.GZIP, Style.CLEAN);
  static final Shape TINY_FILES = products("tiny-files", 500_000, Packing.TINY_FILES, Style.CLEAN);
  static final Shape PARTITIONS = products("partitions", 10_000_000, Packing.LINES, Style.SHUFFLED);
  static final Shape KEYS = lines("keys", 14_000_000, Products::changingKeys, Map.of());
  static final Shape WIDE = lines("wide", 1_500_000, Products::wide, attributes());
  static final Shape NESTED =
      lines(
          "nested",
          6_000_000,
          Products::nested,
          Map.of("tags", listOf(TEXT), "variants", listOf(VARIANT)));
  static final Shape NON_ASCII =
      lines("non-ascii", 3_000_000, Products::nonAscii, Map.of("description", TEXT));
  static final Shape HTML = lines("html", 15_000, Products::withPage, Map.of("html", TEXT));

  static final List<Shape> ALL =
      List.of(
          CLEAN,
          ONE_FILE,
          DIRTY,
          ARRAY,
          CSV,
          GZIP,
          KEYS,
          WIDE,
          NESTED,
          NON_ASCII,
          HTML,
          TINY_FILES,
          PARTITIONS);

  int days() {
    return style == Style.SHUFFLED ? 1_000 : 5;
  }

  /** The rows for a size that is given in rows, which for whole pages would mean gigabytes. */
  long rows(long asked) {
    return columns.containsKey("html") ? Math.max(1, asked / 100) : asked;
  }

  private static Shape products(String name, long largeRows, Packing packing, Style style) {
    return new Shape(name, largeRows, packing, style, Products::plain, Map.of());
  }

  private static Shape lines(
      String name, long largeRows, Content content, Map<String, String> columns) {
    return new Shape(name, largeRows, Packing.LINES, Style.CLEAN, content, new TreeMap<>(columns));
  }

  private static String listOf(String type) {
    return "{\"type\": \"array\", \"items\": " + type + "}";
  }

  private static Map<String, String> attributes() {
    List<String> types = List.of(TEXT, "\"long\"", TEXT, MONEY, "\"boolean\"");
    Map<String, String> columns = new HashMap<>();
    Products.ATTRIBUTES.forEach(
        name -> columns.put(name, types.get(columns.size() % types.size())));
    return columns;
  }
}

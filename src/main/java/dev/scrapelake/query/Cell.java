package dev.scrapelake.query;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column of a result, with the SQL that turns its values into text. Every output format takes its
 * text from here, and DuckDB does the work.
 *
 * @param value the SQL for the column's value
 */
record Cell(String name, String value, SqlType type) {

  /** Exact numbers, ISO times in UTC, and JSON for what is nested. Null stays null. */
  String text() {
    return switch (type.kind()) {
      case TEXT, JSON, BOOLEAN, EXACT, DATE -> value + "::VARCHAR";
      // Bytes that are not UTF-8 are shown with escapes.
      case BYTES ->
          "CASE WHEN encode(decode(#, 'replace')) = # THEN decode(#) ELSE #::VARCHAR END"
              .replace("#", value);
      case FLOATING ->
          "CASE WHEN isfinite(#) THEN #::VARCHAR WHEN isnan(#) THEN 'NaN' WHEN # > 0 THEN 'Infinity' WHEN # < 0 THEN '-Infinity' END"
              .replace("#", value);
      // By way of the number, as formatting a zoned time goes through a calendar, many times
      // slower.
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          ("CASE WHEN epoch_us(#) % 1000000 = 0 THEN strftime(make_timestamp(epoch_us(#)), '%Y-%m-%dT%H:%M:%SZ')"
                  + " ELSE coalesce(strftime(make_timestamp(epoch_us(#)), '%Y-%m-%dT%H:%M:%S.%fZ'), #::VARCHAR) END")
              .replace("Z", type.kind() == SqlType.Kind.TIMESTAMP ? "Z" : "")
              .replace("#", value);
      case LIST -> joined('[', value, item(0, "item").json(), ']');
      case MAP ->
          joined(
              '{',
              "map_entries(" + value + ")",
              item(0, "item.key").quoted() + " || ':' || " + item(1, "item.value").json(),
              '}');
      case RECORD -> "CASE WHEN " + value + " IS NOT NULL THEN " + object(fields()) + " END";
    };
  }

  /** The SQL for a JSON object with a key for each cell. */
  static String object(List<Cell> cells) {
    StringJoiner parts = new StringJoiner(", ',', ", "concat('{', ", ", '}')");
    cells.forEach(
        cell -> parts.add("to_json(" + Sql.text(cell.name) + ")::VARCHAR || ':', " + cell.json()));
    return parts.toString();
  }

  /** This cell, or for a record the cells of its fields, named as in {@code seller.name}. */
  Stream<Cell> flattened() {
    return type.kind() == SqlType.Kind.RECORD
        ? fields().stream()
            .flatMap(
                field -> new Cell(name + "." + field.name, field.value, field.type).flattened())
        : Stream.of(this);
  }

  /**
   * DuckDB's own JSON would pass decimals through a double, and write NaN bare, which is not JSON.
   */
  private String json() {
    String json =
        switch (type.kind()) {
          case BOOLEAN, EXACT, LIST, MAP, RECORD -> text();
          // Minified, as a line break would end a line of JSON Lines.
          case JSON -> "json(" + value + ")::VARCHAR";
          case FLOATING ->
              "CASE WHEN isfinite("
                  + value
                  + ") THEN "
                  + value
                  + "::VARCHAR ELSE "
                  + quoted()
                  + " END";
          case TEXT, BYTES, DATE, TIMESTAMP, LOCAL_TIMESTAMP -> quoted();
        };
    return "coalesce(" + json + ", 'null')";
  }

  private String quoted() {
    return "to_json(" + text() + ")::VARCHAR";
  }

  private List<Cell> fields() {
    return IntStream.range(0, type.members().size())
        .mapToObj(i -> item(i, "struct_extract_at(" + value + ", " + (i + 1) + ")"))
        .toList();
  }

  private Cell item(int position, String sql) {
    SqlType.Member member = type.members().get(position);
    return new Cell(member.name(), sql, member.type());
  }

  private static String joined(char open, String list, String item, char close) {
    return "CASE WHEN "
        + list
        + " IS NOT NULL THEN concat('"
        + open
        + "', list_aggregate(list_transform("
        + list
        + ", lambda item: "
        + item
        + "), 'string_agg', ','), '"
        + close
        + "') END";
  }
}

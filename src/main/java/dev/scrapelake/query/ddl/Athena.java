package dev.scrapelake.query.ddl;

import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.query.Sql;
import dev.scrapelake.query.TextTable;
import dev.scrapelake.schema.Field;
import dev.scrapelake.schema.FolderNames;
import dev.scrapelake.schema.Type;
import dev.scrapelake.store.Locations;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Athena's definition. With partition projection it works out the folders itself, so new days need
 * no upkeep.
 */
final class Athena {
  private Athena() {}

  static String define(Table table) {
    StringBuilder sql = new StringBuilder();
    String folder = table.dataFolder();
    if (!Locations.isS3(folder)) {
      sql.append(
          "-- Athena reads S3 only. Copy the dataset there, and give its place with --location.\n");
      folder = "s3://YOUR-BUCKET/" + table.name() + "/" + DataFile.DATA;
    }
    Map<String, String> properties = new LinkedHashMap<>(Map.of("projection.enabled", "true"));
    StringBuilder template = new StringBuilder(folder + "/");
    StringBuilder notes = new StringBuilder();
    boolean projected = true;
    for (Field level : table.view().levels()) {
      String name = level.name().toLowerCase(Locale.ROOT);
      List<String> values =
          table.view().files().stream()
              .map(file -> table.view().spellingOf(level, file))
              .distinct()
              .sorted()
              .toList();
      List<String> settings = projection(level, values);
      projected &= !settings.isEmpty();
      for (int i = 0; i < settings.size(); i += 2) {
        properties.put("projection." + name + "." + settings.get(i), settings.get(i + 1));
      }
      template.append(Sql.folderKey(level)).append("=${").append(name).append("}/");
      if (settings.contains("values")) {
        notes
            .append("-- Athena sees only the listed values of ")
            .append(TextTable.printable(name))
            .append(". Define the table again when there is a new one.\n");
      } else if (level.name().equals("scrape_date") || level.name().equals("year")) {
        notes
            .append("-- Athena sees only the given range of ")
            .append(name)
            .append(". Define the table again after adding earlier years.\n");
      }
    }
    properties.put("storage.location.template", template.toString());
    String name = Dialect.backticks(table.name());
    Function<Field, String> column =
        field -> Dialect.backticks(field.name()) + " " + Dialect.hiveType(field.type());
    sql.append(projected ? notes : "")
        .append("CREATE EXTERNAL TABLE ")
        .append(name)
        .append(" (\n")
        .append(Dialect.lines(table.stored(), column))
        .append("\n)\nPARTITIONED BY (")
        .append(Sql.list(table.view().levels(), column))
        .append(")\nSTORED AS PARQUET\nLOCATION ")
        .append(Dialect.backslashed(folder + "/"));
    if (projected) {
      return sql
          + "\nTBLPROPERTIES (\n"
          + Dialect.lines(
              List.copyOf(properties.entrySet()),
              property ->
                  Dialect.backslashed(property.getKey())
                      + " = "
                      + Dialect.backslashed(property.getValue()))
          + "\n);\n";
    }
    return sql
        + ";\n\n-- Projection cannot list these partition values. Run this by itself, and again to see new partitions.\nMSCK REPAIR TABLE "
        + name
        + ";\n";
  }

  /** A level's settings, each name before its value. None, if its values cannot be listed. */
  private static List<String> projection(Field level, List<String> values) {
    // An empty dataset has no first year; any scrape is later than this.
    String firstYear = values.isEmpty() ? "2000" : values.get(0).split("-", -1)[0];
    return switch (level.name()) {
      // The end allows for a scraper whose clock is ahead.
      case "scrape_date" ->
          List.of(
              "type",
              "date",
              "format",
              "yyyy-MM-dd",
              "range",
              firstYear + "-01-01,NOW+31DAYS",
              "interval",
              "1",
              "interval.unit",
              "DAYS");
      case "year" -> numbers(firstYear + "," + (LocalDate.now(ZoneOffset.UTC).getYear() + 10), 4);
      case "month" -> numbers("1,12", 2);
      case "day" -> numbers("1,31", 2);
      case "hour" -> numbers("0,23", 2);
      default -> {
        Set<String> all = new TreeSet<>(values);
        if (level.type() instanceof Type.Category category) {
          category.symbols().stream()
              .map(symbol -> FolderNames.of("", symbol).substring(1))
              .forEach(all::add);
        }
        // The list has no way to escape, trims its items, and would hand an escaped or null value
        // to queries as it is spelled. Nor may scraped control characters reach a terminal.
        boolean plain =
            !all.isEmpty()
                && level.type() != Type.Primitive.DATE
                && all.stream()
                    .noneMatch(
                        value ->
                            value.contains(",")
                                || value.contains("%")
                                || !TextTable.printable(value).equals(value)
                                || value.equals(FolderNames.NULL));
        yield plain ? List.of("type", "enum", "values", String.join(",", all)) : List.of();
      }
    };
  }

  private static List<String> numbers(String range, int digits) {
    return List.of("type", "integer", "range", range, "digits", Integer.toString(digits));
  }
}

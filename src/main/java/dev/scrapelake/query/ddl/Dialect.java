package dev.scrapelake.query.ddl;

import dev.scrapelake.query.Sql;
import dev.scrapelake.schema.Field;
import dev.scrapelake.schema.FolderNames;
import dev.scrapelake.schema.Type;
import dev.scrapelake.store.Locations;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** A query engine's SQL. */
public enum Dialect {
  DUCKDB,
  ATHENA,
  TRINO,
  SPARK,
  CLICKHOUSE;

  /** Statements that each end in a semicolon, with comments on what to do next. */
  public String define(Table table) {
    return switch (this) {
      case DUCKDB -> duckDb(table);
      case ATHENA -> Athena.define(table);
      case TRINO -> trino(table);
      case SPARK -> spark(table);
      case CLICKHOUSE -> clickHouse(table);
    };
  }

  private static String duckDb(Table table) {
    return """
        CREATE OR REPLACE VIEW %s AS
        -- This part has no rows. It fixes the columns' order, and adds those that no file has yet.
        SELECT
        %s
        WHERE false
        UNION ALL BY NAME
        %s;
        """
        .formatted(
            Sql.name(table.name()),
            lines(
                table.view().columns(),
                column -> "NULL::" + Sql.type(column.type()) + " AS " + Sql.name(column.name())),
            duckDbScan(table));
  }

  private static String duckDbScan(Table table) {
    String pattern = table.dataFolder().replaceAll("[*?\\[]", "[$0]") + table.glob();
    String files = "read_parquet(" + Sql.text(pattern) + ",\n  union_by_name = true, ";
    List<Field> levels = table.view().levels();
    if (!table.location().contains("=")
        && levels.stream().allMatch(level -> Sql.folderKey(level).equals(level.name()))) {
      return "SELECT * FROM " + files + Sql.partitionArguments(levels) + ")";
    }
    // DuckDB would take a "name=value" above the dataset for a column, even in place of a real one.
    return "SELECT * EXCLUDE (_file_path),\n"
        + lines(
            levels,
            level ->
                "url_decode(nullif(split_part(split_part(_file_path, '/', %s), '=', 2), '%s'))::%s AS %s"
                    .formatted(
                        levels.indexOf(level) - levels.size() - 1,
                        FolderNames.NULL,
                        Sql.type(level.type()),
                        Sql.name(level.name())))
        + "\nFROM "
        + files
        + "hive_partitioning = false, filename = '_file_path')";
  }

  private static String spark(Table table) {
    return """
        CREATE TABLE %1$s (
        %2$s
        )
        USING parquet
        PARTITIONED BY (%3$s)
        LOCATION %4$s;

        -- Run this again to see new partitions.
        MSCK REPAIR TABLE %1$s;
        """
        .formatted(
            backticks(table.name()),
            lines(
                table.hiveColumns(),
                column -> backticks(column.name()) + " " + hiveType(column.type())),
            Sql.list(table.view().levels(), level -> backticks(level.name())),
            backslashed(table.dataFolder().replaceFirst("^s3:", "s3a:")));
  }

  private static String trino(Table table) {
    return """
        -- For a Hive catalog named hive. To keep microseconds in every session, set hive.timestamp-precision there.
        SET SESSION hive.timestamp_precision = 'MICROSECONDS';

        CREATE TABLE hive.default.%s (
        %s
        )
        WITH (
          format = 'PARQUET',
          external_location = %s,
          partitioned_by = ARRAY[%s]
        );

        -- Run this again to see new partitions.
        CALL hive.system.sync_partition_metadata('default', %s, 'FULL', false);
        """
        .formatted(
            Sql.name(table.name()),
            lines(
                table.hiveColumns(),
                column -> Sql.name(column.name()) + " " + trinoType(column.type())),
            Sql.text((Locations.isS3(table.location()) ? "" : "file://") + table.dataFolder()),
            Sql.list(
                table.view().levels(), level -> Sql.text(level.name().toLowerCase(Locale.ROOT))),
            Sql.text(table.name().toLowerCase(Locale.ROOT)));
  }

  /**
   * Partition values are cut from the path, as releases differ in what they make of Hive folders.
   */
  private static String clickHouse(Table table) {
    List<String> levels = table.view().levels().stream().map(Field::name).toList();
    String source;
    String note;
    if (Locations.isS3(table.location())) {
      String url =
          table.endpoint() == null
              ? table.dataFolder()
              : table.endpoint().replaceFirst("/*$", "/")
                  + table.dataFolder().substring("s3://".length());
      source = "s3(" + backslashed(url + table.glob());
      note = "The server's own S3 credentials apply.";
    } else {
      source = "file(" + backslashed(table.dataFolder() + table.glob());
      note = "A server reads files only under its user_files_path; clickhouse-local reads any.";
    }
    String selected =
        lines(
            table.view().columns(),
            column -> {
              int level = levels.indexOf(column.name());
              return level < 0
                  ? clickHouseName(column.name())
                  : "CAST(decodeURLComponent(nullIf(splitByChar('=', splitByChar('/', _path)[%s])[2], '%s')) AS %s) AS %s"
                      .formatted(
                          level - levels.size() - 1,
                          FolderNames.NULL,
                          clickHouseType(Field.optional(column.name(), column.type())),
                          clickHouseName(column.name()));
            });
    String structure =
        lines(
            table.stored(), column -> clickHouseName(column.name()) + " " + clickHouseType(column));
    return """
        -- %s
        CREATE OR REPLACE VIEW %s AS
        SELECT
        %s
        FROM %s, 'Parquet', $$
        %s
        $$)
        SETTINGS use_hive_partitioning = 0, input_format_parquet_allow_missing_columns = 1;
        """
        .formatted(note, clickHouseName(table.name()), selected, source, structure);
  }

  static String hiveType(Type type) {
    if (type instanceof Type.ListOf list) {
      return "ARRAY<" + hiveType(list.element().type()) + ">";
    } else if (type instanceof Type.MapOf map) {
      return "MAP<STRING, " + hiveType(map.value().type()) + ">";
    } else if (type instanceof Type.Struct struct) {
      return "STRUCT<"
          + Sql.list(
              struct.fields(), field -> backticks(field.name()) + ": " + hiveType(field.type()))
          + ">";
    }
    return scalar(type, Map.of("VARCHAR", "STRING", "INTEGER", "INT", "TIMESTAMPTZ", "TIMESTAMP"));
  }

  private static String trinoType(Type type) {
    if (type instanceof Type.ListOf list) {
      return "ARRAY(" + trinoType(list.element().type()) + ")";
    } else if (type instanceof Type.MapOf map) {
      return "MAP(VARCHAR, " + trinoType(map.value().type()) + ")";
    } else if (type instanceof Type.Struct struct) {
      return "ROW("
          + Sql.list(
              struct.fields(), field -> Sql.name(field.name()) + " " + trinoType(field.type()))
          + ")";
    }
    return scalar(type, Map.of("FLOAT", "REAL", "TIMESTAMPTZ", "TIMESTAMP(6)"));
  }

  /** ClickHouse has no null list, map or record: one reads as empty, or as a record of nulls. */
  private static String clickHouseType(Field field) {
    if (field.type() instanceof Type.ListOf list) {
      return "Array(" + clickHouseType(list.element()) + ")";
    } else if (field.type() instanceof Type.MapOf map) {
      return "Map(String, " + clickHouseType(map.value()) + ")";
    } else if (field.type() instanceof Type.Struct struct) {
      return "Tuple("
          + Sql.list(
              struct.fields(),
              member ->
                  clickHouseName(member.name())
                      + " "
                      + clickHouseType(
                          field.optional() ? Field.optional(member.name(), member.type()) : member))
          + ")";
    }
    String name =
        scalar(
                field.type(),
                Map.of(
                    "VARCHAR",
                    "String",
                    "BOOLEAN",
                    "Bool",
                    "INTEGER",
                    "Int32",
                    "BIGINT",
                    "Int64",
                    "FLOAT",
                    "Float32",
                    "DOUBLE",
                    "Float64",
                    "DATE",
                    "Date32",
                    "TIMESTAMPTZ",
                    "DateTime64(6, 'UTC')"))
            .replace("DECIMAL", "Decimal");
    return field.optional() ? "Nullable(" + name + ")" : name;
  }

  /** A backslash escapes here, and two dollar signs would end the text that holds the columns. */
  private static String clickHouseName(String name) {
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`").replace("$", "\\x24") + "`";
  }

  /** {@code renamed} has the names that differ from DuckDB's. */
  private static String scalar(Type type, Map<String, String> renamed) {
    return renamed.getOrDefault(Sql.type(type), Sql.type(type));
  }

  static <T> String lines(List<T> items, Function<T, String> line) {
    return "  " + String.join(",\n  ", items.stream().map(line).toList());
  }

  static String backticks(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Text for the dialects in which a backslash escapes. */
  static String backslashed(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}

package dev.scrapelake.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * DuckDB as the independent reader: it sees a dataset through a plain glob, as a user would. Every
 * value comes back as DuckDB's text for it, in UTC, and null as {@code NULL}.
 */
public final class Duck {
  private Duck() {}

  /** Runs SQL over the view {@code t} of the dataset's {@code data/}. */
  public static List<List<String>> rows(Path dataset, String sql) {
    return run(view(dataset.resolve("data")), asText(sql));
  }

  /** The first row of {@link #rows}, for totals. */
  public static List<String> row(Path dataset, String sql) {
    return rows(dataset, sql).get(0);
  }

  /** Runs SQL over the view {@code t} of the dataset's {@code rejects/}. */
  public static List<List<String>> rejects(Path dataset, String sql) {
    return run(view(dataset.resolve("rejects")), asText(sql));
  }

  /** Runs a query that names its own files. */
  public static List<List<String>> query(String sql) {
    return run("", asText(sql));
  }

  private static String view(Path folder) {
    return "CREATE VIEW t AS FROM read_parquet('"
        + folder.toString().replace("'", "''")
        + "/**/*.parquet', hive_partitioning=true, hive_types_autocast=false, union_by_name=true)";
  }

  private static String asText(String sql) {
    return "SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")";
  }

  private static List<List<String>> run(String setUp, String query) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions=false; SET TimeZone='UTC'; " + setUp);
      try (ResultSet result = statement.executeQuery(query)) {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(Objects.requireNonNullElse(result.getString(column), "NULL"));
          }
          rows.add(row);
        }
        return rows;
      }
    } catch (SQLException e) {
      throw new AssertionError("DuckDB failed on: " + query, e);
    }
  }
}

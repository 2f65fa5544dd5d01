package dev.scrapelake.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs one statement in DuckDB, on all cores, and prints its result. */
final class DuckDbPeer {
  private DuckDbPeer() {}

  public static void main(String[] arguments) throws SQLException {
    run(arguments[0]).forEach(System.out::println);
  }

  static List<List<String>> run(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false");
      // No contender keeps the order of rows. Past its limit of open files, DuckDB writes many
      // small ones.
      statement.execute("SET preserve_insertion_order = false");
      statement.execute("SET partitioned_write_max_open_files = 1000");
      List<List<String>> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }
}

package dev.scrapelake.query;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query that is ready to run. */
final class Result {
  private final Engine engine;
  private final String query;

  Result(Engine engine, String query) {
    this.engine = engine;
    this.query = query;
  }

  Engine engine() {
    return engine;
  }

  /** One for each column. */
  List<Cell> cells() throws SQLException {
    List<Cell> cells = new ArrayList<>();
    for (@Nullable String[] column : engine.rows("DESCRIBE " + query)) {
      String name = requireNonNull(column[0]);
      cells.add(
          new Cell(name, "result." + Sql.name(name), SqlType.parse(requireNonNull(column[1]))));
    }
    return cells;
  }

  /** One for each column, and for each field of a record in place of the record. */
  List<Cell> flatCells() throws SQLException {
    return cells().stream().flatMap(Cell::flattened).toList();
  }

  /** The query with a column {@code c0}, {@code c1} and so on for each cell. */
  String select(List<Cell> cells, Function<Cell, String> expression) {
    List<Integer> positions = IntStream.range(0, cells.size()).boxed().toList();
    return "SELECT "
        + Sql.list(positions, i -> expression.apply(cells.get(i)) + " AS c" + i)
        + " FROM ("
        + query
        + ") result";
  }
}

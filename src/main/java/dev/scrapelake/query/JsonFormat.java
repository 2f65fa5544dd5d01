package dev.scrapelake.query;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** An object for each row, each on a line: in one array, or as JSON Lines. */
public final class JsonFormat extends Format {
  private final boolean array;

  public JsonFormat(boolean array) {
    this.array = array;
  }

  @Override
  Written write(Result result, Path file) throws IOException, SQLException {
    List<Cell> cells = result.cells();
    String objects = result.select(cells.subList(0, 1), unused -> Cell.object(cells));
    // One column of CSV with no quoting is the lines as they are.
    long rows =
        result
            .engine()
            .execute(
                "COPY ("
                    + objects
                    + ") TO "
                    + Sql.text(file.toString())
                    + " (FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"
                    + (array ? ", PREFIX '[\n', NEW_LINE ',\n', SUFFIX '\n]\n')" : ")"));
    if (rows == 0) {
      Files.writeString(file, array ? "[]\n" : "");
    }
    return new Written(rows, List.of());
  }
}

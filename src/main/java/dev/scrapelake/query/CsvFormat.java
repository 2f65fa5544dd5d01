package dev.scrapelake.query;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** RFC 4180 in UTF-8, with a header. Null is an empty field, and empty text is {@code ""}. */
public final class CsvFormat extends Format {
  /**
   * What a spreadsheet runs. Some skip white space and invisible characters before they look, and
   * East Asian editions take the full-width signs too.
   */
  private static final String FORMULA = "^([\\t\\r]|[\\pZ\\pC]*[=+@＝＋＠－-])";

  private static final String NEGATIVE_NUMBER = "-[0-9]+([.,][0-9]+)?";

  private final char separator;
  private final boolean byteOrderMark;
  private final boolean guardFormulas;

  /** With {@code guardFormulas}, text that a spreadsheet would run gets a leading apostrophe. */
  public CsvFormat(char separator, boolean byteOrderMark, boolean guardFormulas) {
    this.separator = separator;
    this.byteOrderMark = byteOrderMark;
    this.guardFormulas = guardFormulas;
  }

  @Override
  Written write(Result result, Path file) throws IOException, SQLException {
    List<Cell> cells = result.flatCells();
    StringJoiner header =
        new StringJoiner(String.valueOf(separator), byteOrderMark ? "\uFEFF" : "", "\r\n");
    for (@Nullable String name :
        result
            .engine()
            .rows("SELECT " + Sql.list(cells, cell -> guarded(Sql.text(cell.name()))))
            .get(0)) {
      header.add(quoted(requireNonNull(name)));
    }
    // The header goes in as a prefix, which is the one way to have a byte order mark before it.
    long rows =
        result
            .engine()
            .execute(
                "COPY ("
                    + result.select(cells, this::field)
                    + ") TO "
                    + Sql.text(file.toString())
                    + " (FORMAT csv, HEADER false, DELIMITER "
                    + Sql.text(String.valueOf(separator))
                    + ", NEW_LINE '\r\n', PREFIX "
                    + Sql.text(header.toString())
                    + ", SUFFIX '\r\n')");
    if (rows == 0) {
      Files.writeString(file, header.toString());
    }
    return new Written(rows, List.of());
  }

  private String field(Cell cell) {
    return switch (cell.type().kind()) {
      case TEXT, JSON, BYTES -> guarded(cell.text());
      case FLOATING ->
          "CASE WHEN "
              + cell.value()
              + " = '-inf' THEN "
              + guarded("'-Infinity'")
              + " ELSE "
              + cell.text()
              + " END";
      case BOOLEAN, EXACT, DATE, TIMESTAMP, LOCAL_TIMESTAMP, LIST, MAP, RECORD -> cell.text();
    };
  }

  /** The first test settles nearly every value, far faster than the patterns would. */
  private String guarded(String text) {
    return !guardFormulas
        ? text
        : ("CASE WHEN ascii(#) NOT BETWEEN 65 AND 126 AND ascii(#) NOT BETWEEN 48 AND 57 AND regexp_matches(#, '"
                + FORMULA
                + "') AND NOT regexp_full_match(#, '"
                + NEGATIVE_NUMBER
                + "') THEN '''' || # ELSE # END")
            .replace("#", text);
  }

  private String quoted(String name) {
    return name.chars().anyMatch(c -> c == separator || c == '"' || c == '\r' || c == '\n')
        ? Sql.name(name)
        : name;
  }
}

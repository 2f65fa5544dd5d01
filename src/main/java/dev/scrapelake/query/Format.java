package dev.scrapelake.query;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A kind of file that a query's rows can be written to. */
public abstract class Format {
  Format() {}

  /** Creates the file, in bounded memory. */
  abstract Written write(Result result, Path file) throws IOException, SQLException;
}

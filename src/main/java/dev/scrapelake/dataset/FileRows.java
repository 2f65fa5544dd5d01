package dev.scrapelake.dataset;

import dev.scrapelake.batch.BytesColumn;
import dev.scrapelake.batch.Column;
import dev.scrapelake.batch.LongColumn;
import dev.scrapelake.batch.StructColumn;
import dev.scrapelake.parquet.DataFileReader;
import dev.scrapelake.schema.FeedSchema;
import dev.scrapelake.schema.FolderNames;
import dev.scrapelake.schema.Type;
import dev.scrapelake.schema.Type.Primitive;
import java.io.Closeable;
import java.io.IOException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a data file as whole rows of the dataset's latest schema, with the columns that its folders
 * hold.
 */
public final class FileRows implements Closeable {
  private final DataFileReader reader;
  private final StructColumn stored;
  private final int[] storedIndexes;

  /**
   * For each column of the schema, its one value in this folder; null if the file holds the column.
   */
  private final @Nullable Column[] constants;

  public FileRows(Dataset dataset, DataFile file) throws IOException {
    this(dataset, file, dataset.schema());
  }

  /** With a schema that can read the file: its own version, or any later one. */
  public FileRows(Dataset dataset, DataFile file, FeedSchema schema) throws IOException {
    Partitioning partitioning = dataset.partitioning();
    Type.Struct columns = schema.columns();
    stored = new StructColumn(partitioning.fileColumns(schema));
    storedIndexes = partitioning.fileIndexes(schema);
    constants = new Column[columns.fields().size()];
    String[] folders = file.folder().split("/", -1);
    for (String name : partitioning.folderColumns()) {
      String value = FolderNames.valueOf(folders[partitioning.levels().indexOf(name) + 1]);
      constants[columns.indexOf(name)] = constant(partitioning.typeOf(name, schema), value);
    }
    reader = new DataFileReader(dataset.source(file), partitioning.fileColumns(schema));
  }

  private static Column constant(Type type, @Nullable String value) {
    Column column = Column.of(type);
    if (value == null) {
      column.addNull();
    } else if (column instanceof BytesColumn text) {
      text.add(value);
    } else if (type instanceof Type.Category category) {
      ((LongColumn) column).add(category.symbols().indexOf(value));
    } else {
      ((LongColumn) column)
          .add(
              switch ((Primitive) type) {
                case BOOLEAN -> Boolean.parseBoolean(value) ? 1 : 0;
                case DATE -> LocalDate.parse(value).toEpochDay();
                default -> Long.parseLong(value);
              });
    }
    return column;
  }

  /**
   * Adds a batch to {@code into}, which has the schema's {@link FeedSchema#columns}. False at the
   * end.
   */
  public boolean next(StructColumn into) throws IOException {
    stored.clear();
    if (!reader.next(stored)) {
      return false;
    }
    int rows = stored.size();
    for (int i = 0; i < storedIndexes.length; i++) {
      into.field(storedIndexes[i]).addRange(stored.field(i), 0, rows);
    }
    for (int i = 0; i < constants.length; i++) {
      Column constant = constants[i];
      if (constant != null) {
        into.field(i).addRows(constant, new int[rows], 0, rows);
      }
    }
    into.endRecords(rows);
    return true;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}

package dev.scrapelake.upkeep;

import dev.scrapelake.batch.StructColumn;
import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.dataset.Run;
import dev.scrapelake.parquet.DataFileWriter;
import dev.scrapelake.schema.Type;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A Parquet file that a run is writing. Closed unfinished, it is discarded with the run. */
final class StagedFile implements Closeable {
  private final String key;
  private final OutputStream out;
  private final DataFileWriter writer;

  StagedFile(Run run, String folder, Type.Struct columns) throws IOException {
    key = run.newKey(folder);
    out = run.stage(key);
    try {
      writer = new DataFileWriter(columns, out);
    } catch (IOException e) {
      out.close();
      throw e;
    }
  }

  void write(StructColumn batch) throws IOException {
    writer.write(batch);
  }

  long size() {
    return writer.size();
  }

  DataFile finish(int schemaVersion) throws IOException {
    long size = writer.finish();
    out.close();
    return new DataFile(key, writer.rows(), size, schemaVersion, null);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}

package dev.scrapelake.query;

import dev.scrapelake.Parallel;
import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.dataset.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Copies what a query reads from S3 to local disk. DuckDB's own way to S3 is an extension that it
 * would have to download, with settings and credentials of its own.
 */
final class Download {
  private Download() {}

  static void fetch(Dataset dataset, List<DataFile> files, Reads reads, Path folder)
      throws IOException {
    Parallel.map(
        files,
        dataset.store().concurrency(),
        file -> {
          Path copy = folder.resolve(file.key());
          Files.createDirectories(copy.getParent());
          try (InputStream in = dataset.source(file).open(0, file.size())) {
            return Files.copy(in, copy);
          }
        });
  }
}

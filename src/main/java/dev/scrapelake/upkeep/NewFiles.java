package dev.scrapelake.upkeep;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.Parallel;
import dev.scrapelake.batch.Reject;
import dev.scrapelake.batch.StructColumn;
import dev.scrapelake.dataset.Commit;
import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.dataset.OpenEnd;
import dev.scrapelake.dataset.Run;
import dev.scrapelake.dataset.ThinPartitions;
import dev.scrapelake.schema.Type;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows and rejects on their way into as few files as their folders allow. They wait in memory up to
 * a budget, and past it on the local disk. Threads may add at once.
 */
final class NewFiles implements Closeable {
  private static final long TARGET_BYTES = 256 << 20;
  private static final long BUDGET_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  private final ThinPartitions gathered;
  private final long targetBytes;
  private final Map<String, Folder> folders = new HashMap<>();

  private static final class Folder {
    long rows;

    /** Each with its row's place among the folder's rows. */
    final List<OpenEnd> ends = new ArrayList<>();
  }

  NewFiles() {
    this(BUDGET_BYTES, TARGET_BYTES);
  }

  NewFiles(long budgetBytes, long targetBytes) {
    this.gathered = new ThinPartitions(budgetBytes, Path.of(System.getProperty("java.io.tmpdir")));
    this.targetBytes = targetBytes;
  }

  /**
   * @param rows with the columns of the folder's files
   * @param ends the open ends among them, by their place in {@code rows}
   */
  synchronized void add(String folder, StructColumn rows, Map<Integer, OpenEnd> ends)
      throws IOException {
    if (rows.size() > 0) {
      Folder known = folders.computeIfAbsent(folder, unused -> new Folder());
      ends.forEach((row, end) -> known.ends.add(end.movedTo(null, known.rows + row)));
      known.rows += rows.size();
      gathered.add(folder, rows.toBytes());
    }
  }

  /** Stages the files, and returns a commit that adds them and moves their open ends. */
  Commit stage(Run run, Type.Struct dataColumns, int schemaVersion, int threads)
      throws IOException {
    Commit commit = new Commit();
    Parallel.map(
            gathered.folders(),
            threads,
            folder -> {
              Type.Struct columns =
                  folder.startsWith(DataFile.REJECTS) ? Reject.COLUMNS : dataColumns;
              try (Series series = new Series(run, folder, columns, schemaVersion)) {
                gathered.read(folder, new StructColumn(columns), series::write);
                return series.finish();
              }
            })
        .forEach(commit::add);
    return commit;
  }

  @Override
  public void close() throws IOException {
    gathered.close();
  }

  /** One folder's files, each begun when the one before is full. */
  private final class Series implements Closeable {
    private final Run run;
    private final String folder;
    private final Type.Struct columns;
    private final int schemaVersion;
    private final NavigableMap<Long, DataFile> byFirstRow = new TreeMap<>();
    private long rows;
    private @Nullable StagedFile open;

    Series(Run run, String folder, Type.Struct columns, int schemaVersion) {
      this.run = run;
      this.folder = folder;
      this.columns = columns;
      this.schemaVersion = schemaVersion;
    }

    void write(StructColumn batch) throws IOException {
      if (open == null) {
        open = new StagedFile(run, folder, columns);
      }
      open.write(batch);
      if (open.size() >= targetBytes) {
        endFile();
      }
    }

    private void endFile() throws IOException {
      if (open != null) {
        DataFile file = open.finish(schemaVersion);
        open = null;
        byFirstRow.put(rows, file);
        rows += file.rows();
      }
    }

    Commit finish() throws IOException {
      endFile();
      Commit commit = new Commit();
      commit.added.addAll(byFirstRow.values());
      for (OpenEnd end : requireNonNull(folders.get(folder)).ends) {
        Map.Entry<Long, DataFile> file = requireNonNull(byFirstRow.floorEntry(end.row()));
        commit.openEnds.add(end.movedTo(file.getValue().key(), end.row() - file.getKey()));
      }
      return commit;
    }

    @Override
    public void close() throws IOException {
      if (open != null) {
        open.close();
      }
    }
  }
}

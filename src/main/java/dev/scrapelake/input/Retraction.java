package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.batch.BytesColumn;
import dev.scrapelake.batch.StructColumn;
import dev.scrapelake.batch.Tally;
import dev.scrapelake.dataset.Commit;
import dev.scrapelake.dataset.Conflict;
import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Fenced;
import dev.scrapelake.dataset.OpenEnd;
import dev.scrapelake.dataset.Run;
import dev.scrapelake.parquet.DataFileReader;
import dev.scrapelake.parquet.DataFileWriter;
import dev.scrapelake.schema.FeedSchema;
import dev.scrapelake.schema.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the rows of open ends out of a dataset, by writing their files again without them. */
final class Retraction {
  private Retraction() {}

  static void commit(Dataset dataset, Run run, List<OpenEnd> ends) throws IOException {
    dataset.refresh();
    Commit commit = new Commit();
    ends.forEach(end -> commit.retracted.add(end.input()));
    Set<String> retracted = Set.copyOf(commit.retracted);
    Map<String, List<OpenEnd>> byFile =
        dataset.state().openEnds().stream()
            .filter(end -> end.file() != null)
            .collect(Collectors.groupingBy(end -> requireNonNull(end.file())));
    try {
      for (Map.Entry<String, List<OpenEnd>> inFile : byFile.entrySet()) {
        long[] dropped =
            inFile.getValue().stream()
                .filter(end -> retracted.contains(end.input()))
                .mapToLong(OpenEnd::row)
                .sorted()
                .toArray();
        if (dropped.length == 0) {
          continue;
        }
        String key =
            rewrite(
                dataset,
                run,
                requireNonNull(dataset.state().file(inFile.getKey())),
                dropped,
                commit);
        for (OpenEnd end : inFile.getValue()) {
          if (!retracted.contains(end.input())) {
            int droppedBefore = -Arrays.binarySearch(dropped, end.row()) - 1;
            commit.openEnds.add(end.movedTo(key, end.row() - droppedBefore));
          }
        }
      }
      run.commit(commit);
    } catch (Fenced e) {
      throw e;
    } catch (Conflict e) {
      // A compaction moved the row meanwhile. Unlike a conflict, this lets the job start over.
      throw new IOException(e.getMessage(), e);
    }
  }

  private static @Nullable String rewrite(
      Dataset dataset, Run run, DataFile file, long[] dropped, Commit commit) throws IOException {
    Type.Struct columns = dataset.columnsOf(file);
    StructColumn batch = new StructColumn(columns);
    StructColumn kept = new StructColumn(columns);
    String key = file.rows() > dropped.length ? run.newKey(file.folder()) : null;
    try (DataFileReader reader = new DataFileReader(dataset.source(file), columns);
        OutputStream out = key == null ? OutputStream.nullOutputStream() : run.stage(key)) {
      DataFileWriter writer = new DataFileWriter(columns, out);
      int next = 0;
      for (long first = 0; reader.next(batch); first += batch.size(), batch.clear(), kept.clear()) {
        int from = 0;
        for (; next < dropped.length && dropped[next] < first + batch.size(); next++) {
          int row = (int) (dropped[next] - first);
          kept.addRange(batch, from, row);
          from = row + 1;
          countUndone(file, columns, batch, row, commit.undone);
        }
        kept.addRange(batch, from, batch.size());
        if (kept.size() > 0) {
          writer.write(kept);
        }
      }
      if (key != null) {
        commit.added.add(
            new DataFile(
                key, writer.rows(), writer.finish(), dataset.schemaVersion(), file.sortedBy()));
      }
    }
    commit.removed.add(file.key());
    return key;
  }

  private static void countUndone(
      DataFile file, Type.Struct columns, StructColumn batch, int row, Tally undone) {
    if (file.holdsRejects()) {
      undone.rejected++;
      Tally.count(
          undone.rejectedByCode, ((BytesColumn) batch.field(columns.indexOf("code"))).text(row), 1);
    } else {
      undone.written++;
      undone.rescued += batch.field(columns.indexOf(FeedSchema.RESCUED)).isNull(row) ? 0 : 1;
    }
  }
}

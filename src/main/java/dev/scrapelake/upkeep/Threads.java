package dev.scrapelake.upkeep;

import dev.scrapelake.parquet.DataFileWriter;
import dev.scrapelake.store.Store;
import java.util.ArrayList;
import java.util.List;

/** How many files to work on at once, so that their row groups fit the memory. */
final class Threads {
  /** A row group being read, one being written, and the batches between them. */
  private static final long BYTES_EACH = 4 * DataFileWriter.ROW_GROUP_BYTES;

  private Threads() {}

  static int forPages(Store store) {
    long fitting = Runtime.getRuntime().maxMemory() / BYTES_EACH;
    return (int) Math.max(1, Math.min(store.concurrency(), fitting));
  }

  /** Deals items out to lanes, for work in which each thread needs a normalizer of its own. */
  static <T> List<List<T>> deal(List<T> items, int lanes) {
    List<List<T>> dealt = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (i < lanes) {
        dealt.add(new ArrayList<>());
      }
      dealt.get(i % lanes).add(items.get(i));
    }
    return dealt;
  }
}

package dev.scrapelake.job;

import dev.scrapelake.dataset.CommitLog;
import dev.scrapelake.dataset.Entry;
import dev.scrapelake.store.Store;
import java.io.IOException;

/**
 * The run that some work belongs to. Each start and restart of the job is a run of its own.
 *
 * @param entry the number of its start entry in the log
 */
record RunId(String id, long entry) {

  /** Whether this store's log has the run. */
  boolean isIn(Store store) throws IOException {
    Entry start = CommitLog.read(store, entry);
    return start != null && id.equals(start.run());
  }
}

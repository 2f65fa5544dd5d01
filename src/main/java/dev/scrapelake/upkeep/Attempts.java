package dev.scrapelake.upkeep;

import dev.scrapelake.UserError;
import dev.scrapelake.dataset.Conflict;
import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Fenced;
import dev.scrapelake.parquet.UnreadableFile;
import dev.scrapelake.store.Locations;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Starts work over when a command beside it has replaced a file that it was reading. */
final class Attempts {
  private static final int MOST = 3;

  /** Work that is planned on the dataset's state as it is when called. */
  interface Work<T> {
    T run() throws IOException;
  }

  private Attempts() {}

  static <T> T make(Dataset dataset, Work<T> work) throws IOException {
    for (int made = 1; ; made++) {
      long sequence = dataset.state().sequence();
      try {
        return work.run();
      } catch (UnreadableFile e) {
        throw new UserError(
            e.getMessage() + ". Run: scrapelake verify --deep " + dataset.store().uri(""), e);
      } catch (Conflict | NoSuchFileException e) {
        dataset.refresh();
        if (!(e instanceof Fenced) && made < MOST && dataset.state().sequence() > sequence) {
          continue;
        } else if (e instanceof NoSuchFileException missing
            && Locations.isWithin(missing.getFile(), dataset.store().uri(""))) {
          throw new UserError(
              missing.getFile()
                  + " is missing. Put it back, or accept its loss with verify --forget-missing.",
              e);
        }
        throw e;
      }
    }
  }
}

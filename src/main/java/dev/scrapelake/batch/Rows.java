package dev.scrapelake.batch;

import dev.scrapelake.schema.Type;
import java.util.ArrayList;
import java.util.List;

/** What a stretch of input became: rows of the schema's columns, rejects, and their counts. */
public final class Rows {
  private final StructColumn batch;
  private final List<Reject> rejects = new ArrayList<>();
  private Tally tally = new Tally();

  public Rows(Type.Struct columns) {
    batch = new StructColumn(columns);
  }

  public StructColumn batch() {
    return batch;
  }

  public List<Reject> rejects() {
    return rejects;
  }

  public Tally tally() {
    return tally;
  }

  /** Empties this for reuse, keeping the batch's memory. */
  public void clear() {
    batch.clear();
    rejects.clear();
    tally = new Tally();
  }
}

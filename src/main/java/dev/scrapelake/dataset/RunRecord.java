package dev.scrapelake.dataset;

import dev.scrapelake.batch.Tally;
import dev.scrapelake.store.Locations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the log knows of a run that no later one has fenced.
 *
 * @param started the number of its start entry
 * @param tally what its job has committed, through restarts
 * @param lastCheckpoint the latest commit on its inputs, by this run or one that it fenced
 */
public record RunRecord(
    String id,
    String job,
    List<String> inputs,
    long started,
    boolean ended,
    Tally tally,
    @Nullable Checkpoint lastCheckpoint) {

  /** The commit of a run's Flink checkpoint, in the log entry of that number. */
  public record Checkpoint(String run, long id, long entry) {}

  /** Whether one names an input of the other, or a folder that holds it. */
  public boolean sharesInputWith(List<String> others) {
    return inputs.stream()
        .anyMatch(
            own ->
                others.stream()
                    .anyMatch(
                        other -> Locations.isWithin(own, other) || Locations.isWithin(other, own)));
  }
}

package dev.scrapelake.job;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Fenced;
import dev.scrapelake.input.Planner;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The planning side of one run. Its failures are returned, so that those of a run that is over can
 * be ignored.
 */
final class Session implements AutoCloseable {
  /** Looking for new input takes at most about a tenth of the time, however large the folder. */
  private static final int REST_PER_LOOK = 10;

  record Plan(Session session, List<Assignment> assignments, @Nullable Exception failure) {}

  private final IngestSpec spec;
  private final Queue<Assignment.Report> reports = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Planner planner;
  private volatile @Nullable RunId run;
  private long assignments;
  private long nextLook = System.nanoTime();

  Session(IngestSpec spec) {
    this.spec = spec;
  }

  @Nullable RunId run() {
    return run;
  }

  Plan start(Progress before, int readers) {
    return attempt(
        () -> {
          Dataset dataset = spec.openDataset();
          Planner created = new Planner(dataset, spec.openInputs(), spec.sources(), spec.follow());
          planner = created;
          List<String> inputs = created.connect(spec.kafka(), spec.acceptDataLoss());
          before.checkAgainst(dataset, spec.job(), inputs);
          String id =
              created.start(spec.job(), inputs, Charset.forName(spec.options().encoding())).id();
          run =
              new RunId(
                  id,
                  dataset.state().runs().stream()
                      .filter(record -> record.id().equals(id))
                      .findFirst()
                      .orElseThrow(Fenced::new)
                      .started());
          Meter.restart(spec.job());
          return created.plan(readers);
        });
  }

  /** Notices a fence, and plans what is new if that is {@code wanted}. */
  @Nullable Plan lookAgain(int readers, boolean wanted) {
    long began = System.nanoTime();
    if (run == null || began - nextLook < 0) {
      return null;
    }
    return attempt(
        () -> {
          Planner current = requireNonNull(planner);
          current.keepUp();
          for (Assignment.Report report; (report = reports.poll()) != null; ) {
            current.finished(report.ids(), report.result().read());
          }
          List<Planner.Share> shares = wanted ? current.plan(readers) : List.of();
          long now = System.nanoTime();
          nextLook =
              shares.isEmpty()
                  ? now + Math.min(REST_PER_LOOK * (now - began), TimeUnit.SECONDS.toNanos(15))
                  : now;
          return shares;
        });
  }

  private Plan attempt(Callable<List<Planner.Share>> planning) {
    try {
      List<Assignment> planned = new ArrayList<>();
      for (Planner.Share share : planning.call()) {
        planned.add(new Assignment(assignments++, requireNonNull(run), share));
        Meter.of(spec.job()).plannedBytes.addAndGet(share.bytes());
      }
      return new Plan(this, planned, null);
    } catch (Exception e) {
      return new Plan(this, List.of(), e);
    }
  }

  /**
   * Called on the coordinator's thread, so that a finite job cannot end before a missing file is
   * looked into.
   */
  void report(Assignment.Report report) throws IOException {
    if (report.run().equals(run)) {
      requireNonNull(planner).requireGone(report.result().missing());
      reports.add(report);
    }
  }

  @Override
  public void close() {
    Planner current = planner;
    if (current != null) {
      current.close();
    }
  }
}

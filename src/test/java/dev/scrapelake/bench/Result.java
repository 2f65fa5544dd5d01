package dev.scrapelake.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one contender of a line has measured so far. */
final class Result {
  final Contender contender;
  final List<Timing> runs = new ArrayList<>();
  long bytesWritten;
  boolean failed;

  Result(Contender contender) {
    this.contender = contender;
  }

  double seconds() {
    return median(runs.stream().map(Timing::seconds));
  }

  double peakBytes() {
    return median(runs.stream().map(run -> (double) run.peakBytes()));
  }

  /** The median over the pairs, since neighbours in time share the machine's mood. */
  double speedAgainst(Result peer) {
    return median(
        IntStream.range(0, runs.size())
            .mapToObj(run -> peer.runs.get(run).seconds() / runs.get(run).seconds()));
  }

  private static double median(Stream<Double> values) {
    List<Double> sorted = values.sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}

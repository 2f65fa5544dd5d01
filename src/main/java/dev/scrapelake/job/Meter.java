package dev.scrapelake.job;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * How far an embedded job has come, for the progress bar. On a cluster nobody watches, and nothing
 * is kept.
 */
public final class Meter implements AutoCloseable {
  private static final Map<String, Meter> WATCHED = new ConcurrentHashMap<>();

  public final AtomicLong plannedBytes = new AtomicLong();
  public final AtomicLong readBytes = new AtomicLong();
  public final AtomicLong records = new AtomicLong();

  private Meter() {}

  public static Meter watch(String job) {
    return WATCHED.computeIfAbsent(job, unused -> new Meter());
  }

  static Meter of(String job) {
    return WATCHED.getOrDefault(job, new Meter());
  }

  static void restart(String job) {
    Meter meter = of(job);
    Stream.of(meter.plannedBytes, meter.readBytes, meter.records).forEach(count -> count.set(0));
  }

  @Override
  public void close() {
    WATCHED.values().remove(this);
  }
}

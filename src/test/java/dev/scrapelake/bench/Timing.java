package dev.scrapelake.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * One process, from its start to its exit.
 *
 * @param peakBytes its peak resident memory, or 0 where the system does not tell
 */
record Timing(double seconds, long peakBytes, String printed) {
  private static final int MEMORY_POLL_MILLIS = 25;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** Runs the contender's command in {@code folder}, and throws unless it exits with status 0. */
  static Timing of(Contender contender, Path folder) throws IOException, InterruptedException {
    Path stdout = folder.resolve("stdout");
    Path stderr = folder.resolve("stderr");
    ProcessBuilder builder = new ProcessBuilder(contender.command()).directory(folder.toFile());
    builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    builder.environment().putAll(contender.environment());

    long start = System.nanoTime();
    Process process = builder.start();
    long peak = 0;
    try {
      while (!process.waitFor(MEMORY_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, peakBytes(process));
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new IllegalStateException("stopped after " + PATIENCE.toMinutes() + " minutes");
        }
      }
    } finally {
      process.destroyForcibly();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new IllegalStateException(
          "exit status "
              + process.exitValue()
              + "\n"
              + new String(Files.readAllBytes(stderr), UTF_8));
    }
    return new Timing(seconds, peak, new String(Files.readAllBytes(stdout), UTF_8));
  }

  /** Linux keeps the high-water mark, so only growth after the last look is missed. */
  private static long peakBytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException gone) {
      return 0;
    }
  }
}

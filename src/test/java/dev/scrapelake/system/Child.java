package dev.scrapelake.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.testing.S3Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;

/** A process that the suite started. Its output stays in {@code target/system-logs/}. */
final class Child implements AutoCloseable {
  /** Only a hang should take this long, even on a busy machine. */
  static final Duration PATIENCE = Duration.ofMinutes(4);

  static final Path LOGS = Programs.PROJECT.resolve("target/system-logs");

  private static final AtomicInteger started = new AtomicInteger();

  private final Process process;
  private final Path out;
  private final Path err;

  /**
   * Starts a command, whose words are the text of the given objects. It inherits no AWS or
   * Kubernetes settings, so that it can reach only the servers that the test names.
   */
  Child(String name, Map<String, String> environment, List<?> command) {
    var builder = new ProcessBuilder(command.stream().map(Object::toString).toList());
    builder.environment().keySet().removeIf(key -> key.matches("(AWS_|KUBE|FLINK_|HADOOP_).*"));
    builder.environment().putAll(pinnedAws());
    builder.environment().putAll(environment);
    try {
      Path logs = Files.createDirectories(LOGS);
      String stem = (1000 + started.incrementAndGet()) + "-" + name;
      out = logs.resolve(stem + ".out");
      err = logs.resolve(stem + ".err");
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
  }

  /** Waits for a successful end, and returns the standard output. */
  String succeed() {
    assertThat(status()).as(this::toString).isZero();
    return out();
  }

  /** Waits for the end, and returns the exit status. */
  int status() {
    if (!endsWithin(PATIENCE)) {
      kill();
      throw new AssertionError("Never ended: " + this);
    }
    return process.exitValue();
  }

  boolean endsWithin(Duration time) {
    try {
      return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /**
   * Waits for something that this process should bring about, and fails at once if it ends first.
   */
  void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what + " (see " + out + ")")
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .failFast(
            () ->
                assertThat(process.isAlive())
                    .as(() -> "Ended before " + what + ": " + this)
                    .isTrue())
        .until(condition);
  }

  String out() {
    return read(out);
  }

  String err() {
    return read(err);
  }

  /**
   * {@code kill -9} for this process alone, without the milliseconds that finding its children
   * takes.
   */
  void killThisInstant() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGTERM, which scrapelake takes as it does Ctrl-C. */
  void terminate() {
    process.toHandle().destroy();
  }

  /** {@code kill -9}, for the process and any that it started. */
  void kill() {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      killThisInstant();
    }
  }

  @Override
  public void close() {
    kill();
  }

  @Override
  public String toString() {
    return out + "\n" + end(out()) + "\n" + end(err());
  }

  private static Map<String, String> pinnedAws() {
    return Map.of(
        "AWS_ENDPOINT_URL", "http://127.0.0.1:9",
        "AWS_ACCESS_KEY_ID", S3Endpoint.ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY", S3Endpoint.SECRET_KEY,
        "AWS_REGION", "us-east-1",
        "AWS_EC2_METADATA_DISABLED", "true");
  }

  private static String end(String text) {
    return text.substring(Math.max(0, text.length() - 2500));
  }

  static String read(Path file) {
    try {
      // Lenient, as the process may be in the middle of a character.
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.scrapelake.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "benchmark",
    sortOptions = false,
    showDefaultValues = true,
    description =
        "Times scrapelake beside its peers, checks every result, and prints a Markdown table.")
public final class Benchmark implements Callable<Integer> {
  private static final long SMALL_ROWS = 10_000;
  private static final long WARM_UP_ROWS = 1_000;

  @Parameters(
      paramLabel = "LINE",
      completionCandidates = LineNames.class,
      description = "Any of ${COMPLETION-CANDIDATES}. All of them by default.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--size",
      split = ",",
      defaultValue = "small,large",
      paramLabel = "SIZE",
      description = "small, large or a number of rows.")
  private List<String> sizes;

  @Option(names = "--runs", defaultValue = "3", description = "Runs of each contender.")
  private int runs;

  @Option(names = "--seed", defaultValue = "1", description = "Decides the inputs.")
  private long seed;

  @Option(names = "--heap", defaultValue = "1g", description = "For scrapelake and the stock job.")
  private String heap;

  @Option(
      names = "--work",
      defaultValue = "${sys:project:-.}/target/benchmark",
      paramLabel = "FOLDER",
      description = "Where inputs are kept and outputs are written.")
  private Path work;

  @Option(names = "--delete-inputs", description = "Delete each input after its last use.")
  private boolean deleteInputs;

  @Option(
      names = "--without",
      split = ",",
      paramLabel = "PEER",
      description = "Leave out stock, duckdb or peers.")
  private List<String> without = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec private CommandSpec spec;

  static final class LineNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Line.ALL.stream().map(Line::name).iterator();
    }
  }

  private record Task(Line line, long rows) {
    boolean sharesInputWith(Task other) {
      return line.shape().equals(other.line.shape()) && rows == other.rows;
    }
  }

  public static void main(String[] arguments) {
    // An interrupted benchmark leaves no contender or server behind.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    List<Task> tasks = tasks();
    work = work.toAbsolutePath();
    // The first start of a fresh build loads it from disk, and may do work that later ones are
    // spared.
    run(new Task(Line.ALL.get(0), WARM_UP_ROWS), 1, List.of());
    System.out.println(Report.head(runs, seed, heap));
    boolean failed = false;
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      List<Result> results = run(task, runs, tasks.subList(index + 1, tasks.size()));
      Report.rows(task.line().name(), task.rows(), results).forEach(System.out::println);
      failed |= results.isEmpty() || results.stream().anyMatch(result -> result.failed);
    }
    return failed ? 1 : 0;
  }

  private List<Result> run(Task task, int times, List<Task> later) {
    try (Arena arena = new Arena(work, heap)) {
      Feed input = Feed.of(task.line().shape(), task.rows(), seed, work.resolve("inputs"));
      try {
        List<Contender> contenders = new ArrayList<>(task.line().setup().contenders(input, arena));
        contenders.subList(1, contenders.size()).removeIf(this::isLeftOut);
        input.loadIntoPageCache();
        return arena.race(contenders, times, System.err);
      } finally {
        if (later.stream().noneMatch(task::sharesInputWith)) {
          Feed.delete(deleteInputs ? input.home() : input.dataset());
        }
      }
    } catch (Exception e) {
      System.err.println(task.line().name() + " could not be set up: " + e);
      return List.of();
    }
  }

  private boolean isLeftOut(Contender peer) {
    return without.contains("peers")
        || without.stream().anyMatch(peer.name().toLowerCase(Locale.ROOT)::startsWith);
  }

  private List<Task> tasks() {
    require(runs > 0, "--runs must be 1 or more.");
    require(
        List.of("stock", "duckdb", "peers").containsAll(without),
        "--without takes stock, duckdb or peers.");
    for (String name : names) {
      require(
          Line.ALL.stream().map(Line::name).anyMatch(name::equals),
          "There is no line \"" + name + "\".");
    }
    List<Task> tasks = new ArrayList<>();
    for (String size : sizes) {
      require(
          size.matches("small|large|[1-9]\\d{0,11}"),
          "--size takes small, large or a number of rows.");
      for (Line line : Line.ALL) {
        if (names.isEmpty() || names.contains(line.name())) {
          long rows =
              switch (size) {
                case "large" -> line.largeRows();
                case "small" -> line.rows(SMALL_ROWS);
                default -> line.rows(Long.parseLong(size));
              };
          tasks.add(new Task(line, rows));
        }
      }
    }
    return tasks.stream().distinct().toList();
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}

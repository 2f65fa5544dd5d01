package dev.scrapelake.dataset;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.Parallel;
import dev.scrapelake.UserError;
import dev.scrapelake.store.Store;
import dev.scrapelake.store.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The numbered entries under {@code meta/log}, and the publishing of their files.
 *
 * <p>What makes it correct:
 *
 * <ul>
 *   <li>An entry is appended by creating the next number's file if absent, after checking it
 *       against all entries before it. So entries have one order, and none is appended unchecked.
 *   <li>An entry names only files that are staged in full, and they are published after it.
 *   <li>Whoever appends first finishes publishing the entry before. So only the last entry can be
 *       unfinished, and any command can finish it.
 *   <li>Entries are never deleted: a stale writer could take a free number again. Rollups only
 *       spare reading them.
 * </ul>
 */
public final class CommitLog {
  private static final String ENTRIES = "meta/log";
  private static final String ROLLUPS = "meta/rollups";

  /** Each entry since the last rollup costs a start one request. */
  private static final int ENTRIES_PER_ROLLUP = 50;

  private final Store store;
  private final LogState state;
  private long finished;

  CommitLog(Store store) throws IOException {
    this.store = store;
    this.state = latestRollup();
    refresh();
  }

  public static String key(long sequence) {
    return numbered(ENTRIES, sequence);
  }

  private static String numbered(String folder, long sequence) {
    String digits = Long.toString(sequence);
    return folder + "/" + "0".repeat(12 - digits.length()) + digits + ".json";
  }

  /** The entry of that number, if there is one. */
  public static @Nullable Entry read(Store store, long sequence) throws IOException {
    byte[] json = store.read(key(sequence));
    return json == null ? null : LogJson.read(json, Entry.class, store.uri(key(sequence)));
  }

  LogState state() {
    return state;
  }

  private LogState latestRollup() throws IOException {
    for (String key : rollups()) {
      byte[] json = store.read(key);
      if (json != null) {
        return LogState.of(
            LogJson.read(json, LogState.Rollup.class, store.uri(key) + ", which can be deleted,"));
      }
    }
    return new LogState();
  }

  /** Newest first. */
  private List<String> rollups() throws IOException {
    return store.list(ROLLUPS).stream()
        .map(StoredFile::key)
        .filter(key -> key.matches(ROLLUPS + "/\\d+\\.json"))
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  synchronized void refresh() throws IOException {
    for (Entry entry; (entry = read(store, state.sequence() + 1)) != null; ) {
      state.apply(entry);
    }
  }

  /**
   * Reads to the end of the log and finishes its last entry. Returns that entry's files that are
   * nowhere to be found.
   */
  synchronized List<DataFile> catchUp() throws IOException {
    refresh();
    while (true) {
      long sequence = state.sequence();
      List<DataFile> lost = finishHead(false);
      if (lost.isEmpty()) {
        return lost;
      }
      // A later entry may have removed them since.
      refresh();
      if (state.sequence() == sequence) {
        return lost;
      }
    }
  }

  /** Another writer's entry is usually finished, and then this needs no permission to write. */
  private List<DataFile> finishHead(boolean own) throws IOException {
    Entry head = state.head();
    Commit commit = head == null ? null : head.commit();
    if (head == null || commit == null || finished == state.sequence()) {
      return List.of();
    }
    List<DataFile> lost =
        failing(
            commit.added,
            file -> store.publish(requireNonNull(head.run()), file.key(), file.size()));
    if (lost.isEmpty()) {
      Parallel.map(
          commit.removed,
          store.concurrency(),
          key -> {
            if (own || store.stat(key) != null) {
              store.delete(key);
            }
            return key;
          });
      finished = state.sequence();
    }
    return lost;
  }

  /** Refuses a log that goes on after a missing entry, whose number the next append would take. */
  synchronized void requireWhole() throws IOException {
    String after = store.firstAfter(ENTRIES, key(state.sequence()));
    refresh();
    if (after != null
        && after.matches(ENTRIES + "/\\d+\\.json")
        && after.compareTo(key(state.sequence())) > 0) {
      throw new UserError(
          store.uri(key(state.sequence() + 1))
              + " is missing from the commit log, though later entries are there. Put it back from a backup.");
    }
  }

  private List<DataFile> failing(List<DataFile> files, Parallel.Task<DataFile, Boolean> test)
      throws IOException {
    List<Boolean> passed = Parallel.map(files, store.concurrency(), test);
    return IntStream.range(0, files.size())
        .filter(i -> !passed.get(i))
        .mapToObj(files::get)
        .toList();
  }

  /**
   * Appends an entry and publishes its files. After an {@link IOException} it may or may not be in
   * the log.
   *
   * @throws Conflict if the log refuses it
   */
  synchronized void append(Entry entry) throws IOException {
    byte[] json = LogJson.write(entry);
    Commit commit = entry.commit();
    List<DataFile> unstaged =
        commit == null
            ? List.of()
            : failing(
                commit.added,
                file -> store.isStaged(requireNonNull(entry.run()), file.key(), file.size()));
    while (true) {
      List<DataFile> lost = new ArrayList<>(catchUp());
      lost.removeIf(file -> commit != null && commit.removed.contains(file.key()));
      requireNone(lost);
      // Before the complaint below, as the files of a fenced run are discarded.
      state.check(entry);
      if (!unstaged.isEmpty()) {
        throw new IOException(
            store.uri(unstaged.get(0).key())
                + " was written, but cannot be found to be committed. Every TaskManager must see the same folder, or the same S3 endpoint as this job's --s3-endpoint.");
      }
      long sequence = state.sequence() + 1;
      if (store.create(key(sequence), json) || isOwn(entry, sequence)) {
        state.apply(entry);
        break;
      }
    }
    LogState.Rollup rollup = state.sequence() % ENTRIES_PER_ROLLUP == 0 ? state.rollUp() : null;
    if (!finishHead(true).isEmpty()) {
      requireNone(catchUp());
    }
    if (rollup != null) {
      store(store, rollup);
      for (String old : rollups().stream().skip(2).toList()) {
        store.delete(old);
      }
    }
  }

  /** A request that was retried finds the file that its first attempt made. */
  private boolean isOwn(Entry entry, long sequence) throws IOException {
    Entry there = read(store, sequence);
    return there != null && there.id().equals(entry.id());
  }

  private void requireNone(List<DataFile> lost) {
    if (!lost.isEmpty()) {
      throw new UserError(
          store.uri(lost.get(0).key())
              + " belongs to the last commit, but is missing or has another size. Put it back, or accept its loss with: scrapelake verify "
              + store.uri("")
              + " --forget-missing");
    }
  }

  /** Writes a rollup of a state. */
  public static void rollUp(Store store, LogState state) throws IOException {
    store(store, state.rollUp());
  }

  private static void store(Store store, LogState.Rollup rollup) throws IOException {
    store.put(numbered(ROLLUPS, rollup.sequence()), LogJson.write(rollup));
  }
}

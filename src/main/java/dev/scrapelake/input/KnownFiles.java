package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import dev.scrapelake.dataset.Input;
import dev.scrapelake.dataset.LogState;
import dev.scrapelake.store.Locations;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The files that a dataset has read or a run is reading, and which of them a listed file is. */
final class KnownFiles {
  /** A followed file larger than this is not read again in full each time it grows. */
  private static final long RECHECK_BYTES = 16 << 20;

  private final InputStores stores;
  private final boolean recordsHaveTimes;
  private final Map<String, Input> byId = new HashMap<>();
  private final Map<String, String> idByUri = new HashMap<>();
  private final Map<Long, Set<String>> idsByHead = new HashMap<>();

  /** The lengths over which head hashes were taken: below the full length, a small file's size. */
  private final BitSet headLengths = new BitSet();

  /** The inputs of which this run knows more than the log. */
  private final Set<String> ownIds = new HashSet<>();

  private final Map<Long, Collection<Queue<Input>>> displacedByHead = new HashMap<>();
  private final Set<String> checkedInFull = ConcurrentHashMap.newKeySet();
  private long learned;
  private long look;

  /**
   * With {@code recordsHaveTimes}, equal content is the same observations, whatever the file is
   * called.
   */
  KnownFiles(InputStores stores, boolean recordsHaveTimes) {
    this.stores = stores;
    this.recordsHaveTimes = recordsHaveTimes;
  }

  /**
   * Takes in what other runs have committed, before a new listing is examined. Returns the number
   * of this look.
   */
  long lookAfresh(LogState log) {
    displacedByHead.clear();
    if (log.sequence() != learned) {
      learned = log.sequence();
      log.inputs().stream()
          .filter(input -> input.content() != null && !ownIds.contains(input.id()))
          .forEach(this::index);
    }
    return ++look;
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  @Nullable Input at(String uri) {
    return byId.get(idByUri.get(uri));
  }

  Input get(String id) {
    return requireNonNull(byId.get(id));
  }

  /** Two runs that find the same new file give it the same id, so the log sees if they overlap. */
  String newId(String uri) {
    int crawl = 1;
    while (byId.containsKey(uri + "#" + crawl)) {
      crawl++;
    }
    return uri + "#" + crawl;
  }

  void add(Input progress) {
    Input known = byId.get(progress.id());
    put(known == null ? progress : known.merge(progress));
  }

  /** From here on the log's word on this input is not taken. */
  void put(Input input) {
    ownIds.add(input.id());
    index(input);
  }

  private void index(Input input) {
    Input before = byId.put(input.id(), input);
    if (before != null) {
      idByUri.remove(before.uri(), input.id());
    }
    Input there = at(input.uri());
    if (there == null || there.look() <= input.look()) {
      idByUri.put(input.uri(), input.id());
    }
    look = Math.max(look, input.look());
    Content content = requireNonNull(input.content());
    idsByHead.computeIfAbsent(content.head(), unused -> new LinkedHashSet<>()).add(input.id());
    headLengths.set((int) Math.min(content.size(), Fingerprints.HEAD_BYTES));
  }

  /**
   * The inputs that a file may go on from: the one at its URI, or else groups of those that may
   * have moved there. The caller takes the one that it chooses out of its group. Threads may ask at
   * once.
   */
  List<Queue<Input>> origins(ListedFile file) throws IOException {
    Input here = at(file.uri());
    if (here != null && continues(here, file)) {
      return List.of(new ArrayDeque<>(List.of(here)));
    }
    List<Queue<Input>> moved = new ArrayList<>();
    if (!isEmpty()) {
      for (Queue<Input> alike :
          displaced(
              stores
                  .source(file.uri(), file.size())
                  .read(0, Math.min(file.size(), Fingerprints.HEAD_BYTES)))) {
        if (continues(alike.element(), file)) {
          moved.add(alike);
        }
      }
    }
    return moved;
  }

  /**
   * Whether a file that begins with a known one's content is that file, and not another day's crawl
   * with the same result. Where records have no time of their own, it takes what a move leaves: the
   * file's time, or a name such as {@code a.jl.1} for {@code a.jl}, or on S3 the size.
   */
  boolean mayHaveMoved(Input known, ListedFile file) {
    Content content = requireNonNull(known.content());
    // Content that comes back to its old place, after another crawl was there, is a new crawl.
    return !known.uri().equals(file.uri())
        && (recordsHaveTimes
            || content.modified() / 1_000 == file.modified() / 1_000
            || known.uri().startsWith(file.uri())
            || file.uri().startsWith(known.uri())
            || (Locations.isS3(file.uri()) && content.size() == file.size()));
  }

  /**
   * The inputs that begin as {@code head} does and are no longer in their place, grouped by
   * content. Beside one that is, a file with its content is a copy.
   */
  List<Queue<Input>> displaced(byte[] head) throws IOException {
    List<Queue<Input>> groups = new ArrayList<>();
    for (int length = headLengths.previousSetBit(head.length);
        length > 0;
        length = headLengths.previousSetBit(length - 1)) {
      long hash = Fingerprints.hash(head, length);
      if (idsByHead.containsKey(hash)) {
        groups.addAll(displaced(hash));
      }
    }
    return groups;
  }

  private Collection<Queue<Input>> displaced(long head) throws IOException {
    synchronized (displacedByHead) {
      Collection<Queue<Input>> groups = displacedByHead.get(head);
      if (groups == null) {
        Map<List<Object>, Queue<Input>> byContent = new LinkedHashMap<>();
        for (String id : requireNonNull(idsByHead.get(head))) {
          Input known = get(id);
          Content content = requireNonNull(known.content());
          if (!isInPlace(known)) {
            byContent
                .computeIfAbsent(
                    List.of(content.size(), content.tail(), content.checksums()),
                    unused -> new ArrayDeque<>())
                .add(known);
          }
        }
        groups = byContent.values();
        displacedByHead.put(head, groups);
      }
      return groups;
    }
  }

  boolean isInPlace(Input known) throws IOException {
    ListedFile there = stores.stat(known.uri());
    Content content = requireNonNull(known.content());
    return there != null
        && ((there.size() == content.size() && there.modified() == content.modified())
            || continues(known, there));
  }

  private boolean continues(Input known, ListedFile file) throws IOException {
    Content content = requireNonNull(known.content());
    ByteSource prefix = stores.source(file.uri(), content.size());
    if (file.size() < content.size() || !Fingerprints.matches(content, prefix)) {
      return false;
    }
    boolean onlyGrew =
        file.size() > content.size()
            && content.size() > RECHECK_BYTES
            && checkedInFull.contains(known.id());
    if (!onlyGrew && !content.checksums().isEmpty()) {
      try (InputStream in = prefix.open(0, content.size())) {
        if (!Fingerprints.begins(content, in)) {
          return false;
        }
      }
    }
    checkedInFull.add(known.id());
    return true;
  }
}

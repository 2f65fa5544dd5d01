package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import dev.scrapelake.dataset.Input;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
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
  private final Map<String, Input> byId = new HashMap<>();
  private final Map<String, String> idByUri = new HashMap<>();
  private final Map<Long, Set<String>> idsByHead = new HashMap<>();

  /** The lengths over which head hashes were taken: below the full length, a small file's size. */
  private final BitSet headLengths = new BitSet();

  private final Map<Long, Collection<Queue<Input>>> displacedByHead = new HashMap<>();
  private final Set<String> checkedInFull = ConcurrentHashMap.newKeySet();

  KnownFiles(InputStores stores, List<Input> inputs) {
    this.stores = stores;
    inputs.stream().filter(input -> input.content() != null).forEach(this::put);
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

  void put(Input input) {
    Input before = byId.put(input.id(), input);
    if (before != null) {
      idByUri.remove(before.uri(), input.id());
    }
    idByUri.put(input.uri(), input.id());
    Content content = requireNonNull(input.content());
    idsByHead.computeIfAbsent(content.head(), unused -> new LinkedHashSet<>()).add(input.id());
    headLengths.set((int) Math.min(content.size(), Fingerprints.HEAD_BYTES));
  }

  /** Forgets which files were found to have left their place, before a new listing is examined. */
  void lookAfresh() {
    displacedByHead.clear();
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
    byte[] head =
        isEmpty()
            ? new byte[0]
            : stores
                .source(file.uri(), file.size())
                .read(0, Math.min(file.size(), Fingerprints.HEAD_BYTES));
    for (int length = headLengths.previousSetBit(head.length);
        length > 0;
        length = headLengths.previousSetBit(length - 1)) {
      for (Queue<Input> alike : displaced(Fingerprints.hash(head, length))) {
        if (continues(alike.element(), file)) {
          moved.add(alike);
        }
      }
    }
    return moved;
  }

  /**
   * The inputs with this head that are no longer in their place, grouped by content. Beside one
   * that is, a file with its content is a copy, or a crawl with the same result.
   */
  private Collection<Queue<Input>> displaced(long head) throws IOException {
    Set<String> ids = idsByHead.get(head);
    if (ids == null) {
      return List.of();
    }
    synchronized (displacedByHead) {
      Collection<Queue<Input>> groups = displacedByHead.get(head);
      if (groups == null) {
        Map<List<Object>, Queue<Input>> byContent = new LinkedHashMap<>();
        for (Input known : ids.stream().map(this::get).toList()) {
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

  private boolean isInPlace(Input known) throws IOException {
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
    if (!onlyGrew && !Fingerprints.checksumsMatch(content, prefix)) {
      return false;
    }
    checkedInFull.add(known.id());
    return true;
  }
}

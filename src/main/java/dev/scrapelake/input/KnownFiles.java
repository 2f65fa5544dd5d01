package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import dev.scrapelake.dataset.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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

  /**
   * The inputs that a file may go on from: the one at its URI, or else those that may have moved
   * there. Threads may ask at once.
   */
  List<Input> origins(ListedFile file) throws IOException {
    Input here = at(file.uri());
    if (here != null && continues(here, file)) {
      return List.of(here);
    }
    List<Input> moved = new ArrayList<>();
    byte[] head =
        isEmpty()
            ? new byte[0]
            : stores
                .source(file.uri(), file.size())
                .read(0, Math.min(file.size(), Fingerprints.HEAD_BYTES));
    for (int length = headLengths.previousSetBit(head.length);
        length > 0;
        length = headLengths.previousSetBit(length - 1)) {
      for (String id : idsByHead.getOrDefault(Fingerprints.hash(head, length), Set.of())) {
        Input known = get(id);
        // If the original is still in its place, this is a copy, or a crawl with the same result.
        if (!known.uri().equals(file.uri()) && !isInPlace(known) && continues(known, file)) {
          moved.add(known);
        }
      }
    }
    return moved;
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

package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.Parallel;
import dev.scrapelake.dataset.Commit;
import dev.scrapelake.dataset.Content;
import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Input;
import dev.scrapelake.dataset.OpenEnd;
import dev.scrapelake.dataset.Run;
import dev.scrapelake.dataset.Span;
import dev.scrapelake.read.Cut;
import dev.scrapelake.read.Cuts;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds what is unread in the files that a run's patterns name. One thread at a time. */
public final class FilePlanner {
  private static final long LEAST_PART_BYTES = 4 << 20;
  private static final long MOST_PART_BYTES = 64 << 20;

  /** A listed file that is not as the log remembers it. */
  private record Changed(
      ListedFile file, @Nullable Content content, List<Queue<Input>> origins, boolean readable) {}

  private final Dataset dataset;
  private final Run run;
  private final InputStores stores;
  private final List<FilePattern> patterns;
  private final Charset encoding;
  private final boolean follow;
  private final KnownFiles known;

  /**
   * Each file as it was when last planned, so that one that waits for its end is not opened again
   * and again.
   */
  private final Map<String, ListedFile> planned = new HashMap<>();

  /** For each input that is being read, the number of its parts that are still out. */
  private final Map<String, Integer> partsOut = new HashMap<>();

  public FilePlanner(
      Dataset dataset,
      Run run,
      InputStores stores,
      List<FilePattern> patterns,
      Charset encoding,
      boolean follow) {
    this.dataset = dataset;
    this.run = run;
    this.stores = stores;
    this.patterns = patterns;
    this.encoding = encoding;
    this.follow = follow;
    known = new KnownFiles(stores, patterns.isEmpty() ? List.of() : dataset.state().inputs());
  }

  /** The size of a part, and of a reader's share of small files: several shares for each reader. */
  public static long partBytes(long total, int readers) {
    return Math.max(LEAST_PART_BYTES, Math.min(MOST_PART_BYTES, total / (8L * readers)));
  }

  /** The parts that are new since the last call. */
  public List<FilePart> plan(int readers) throws IOException {
    List<ListedFile> listed = stores.list(patterns, dataset.store().uri(""));
    planned.keySet().retainAll(listed.stream().map(ListedFile::uri).collect(Collectors.toSet()));
    List<FilePart> parts = new ArrayList<>();
    List<ListedFile> changed = new ArrayList<>();
    for (ListedFile file : listed) {
      Input input = known.at(file.uri());
      Content content = input == null ? null : input.content();
      if (file.size() == 0
          || file.equals(planned.get(file.uri()))
          || (input != null && partsOut.containsKey(input.id()))) {
        continue;
      }
      if (input != null
          && content != null
          && content.size() == file.size()
          && content.modified() == file.modified()) {
        addUnread(input, file, parts);
      } else {
        changed.add(file);
      }
    }
    known.lookAfresh();
    planChanged(Parallel.map(changed, stores.concurrency(), this::examine), parts);
    parts.sort(Comparator.comparing(part -> part.file().uri()));
    long step = partBytes(parts.stream().mapToLong(FilePart::bytes).sum(), readers);
    List<FilePart> cut =
        Parallel.map(parts, stores.concurrency(), part -> cut(part, step)).stream()
            .flatMap(List::stream)
            .toList();
    cut.forEach(part -> partsOut.merge(part.id(), 1, Integer::sum));
    return cut;
  }

  /** Notes that a reader is done with parts of these inputs, one id for each part. */
  public void finished(List<String> ids, List<Input> read) {
    read.forEach(known::add);
    for (String id : ids) {
      partsOut.computeIfPresent(id, (unused, count) -> count == 1 ? null : count - 1);
    }
  }

  private Changed examine(ListedFile file) throws IOException {
    try {
      List<Queue<Input>> origins = known.origins(file);
      // The reader fingerprints a small new file, unless a later look may have to recognize it
      // first.
      boolean needed = follow || !origins.isEmpty() || file.size() > LEAST_PART_BYTES;
      return new Changed(
          file,
          needed ? Fingerprints.of(stores.source(file.uri(), file.size()), file.modified()) : null,
          origins,
          true);
    } catch (AccessDeniedException e) {
      return new Changed(file, null, List.of(), false);
    } catch (IOException e) {
      if (file.equals(stores.stat(file.uri()))) {
        throw e;
      }
      // It is changing under our eyes. The next look, or the next run, takes it.
      return new Changed(file, null, List.of(), false);
    }
  }

  private void planChanged(List<Changed> files, List<FilePart> parts) throws IOException {
    Commit news = new Commit();

    Map<ListedFile, Input> continued = new LinkedHashMap<>();
    List<OpenEnd> outgrown = new ArrayList<>();
    for (Changed change : files) {
      ListedFile file = change.file();
      Input origin = claim(change);
      if (!change.readable()) {
        planned.put(file.uri(), file);
        news.tally.filesSetAside++;
        news.tally.note(
            file.uri() + " was set aside: it may not be read, or it changed while it was opened.");
      } else if (origin == null) {
        planned.put(file.uri(), file);
        String id = known.newId(file.uri());
        parts.add(new FilePart(id, file, change.content(), new Span(0, FilePart.END, null)));
        if (change.content() != null) {
          known.put(new Input(id, file.uri(), List.of(), change.content()));
        }
      } else if (!partsOut.containsKey(origin.id())) {
        continued.put(file, new Input(origin.id(), file.uri(), List.of(), change.content()));
        OpenEnd end = dataset.state().openEnd(origin.id());
        if (end != null && file.size() > requireNonNull(origin.content()).size()) {
          outgrown.add(end);
        }
      }
    }
    if (!outgrown.isEmpty()) {
      Retraction.commit(dataset, run, outgrown);
      outgrown.forEach(end -> known.put(known.get(end.input()).without(end)));
    }
    continued.forEach(
        (file, update) -> {
          known.add(update);
          if (!addUnread(known.get(update.id()), file, parts)) {
            // Only moved or touched: the log notes that, to spare the next run this comparison.
            news.inputs.add(update);
          }
        });
    if (!news.hasNothing()) {
      run.commit(news);
    }
  }

  private @Nullable Input claim(Changed change) {
    Input here = known.at(change.file().uri());
    for (Queue<Input> alike : change.origins()) {
      Input first = alike.peek();
      // Content that comes back to its old place, after another crawl was there, is a new crawl
      // too.
      if (first != null && (first.equals(here) || !first.uri().equals(change.file().uri()))) {
        return alike.remove();
      }
    }
    return null;
  }

  private boolean addUnread(Input input, ListedFile file, List<FilePart> parts) {
    planned.put(file.uri(), file);
    Content content = requireNonNull(input.content());
    List<Span> gaps = input.gaps(content.length() < 0 ? FilePart.END : content.length());
    gaps.forEach(
        gap -> parts.add(new FilePart(input.id(), file, content.withProgress(-1, List.of()), gap)));
    return !gaps.isEmpty();
  }

  private List<FilePart> cut(FilePart part, long step) throws IOException {
    Span rest = part.span();
    if (rest.to() != FilePart.END || part.bytes() < step + step / 2) {
      return List.of(part);
    }
    List<FilePart> parts = new ArrayList<>();
    for (Cut cut :
        Cuts.find(
            stores.source(part.file().uri(), part.file().size()),
            encoding,
            rest.from(),
            rest.context(),
            step)) {
      parts.add(
          new FilePart(
              part.id(),
              part.file(),
              part.content(),
              new Span(rest.from(), cut.position(), rest.context())));
      rest = new Span(cut.position(), FilePart.END, cut.context());
    }
    parts.add(new FilePart(part.id(), part.file(), part.content(), rest));
    return parts;
  }
}

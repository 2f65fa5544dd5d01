package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.UserError;
import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Fenced;
import dev.scrapelake.dataset.Input;
import dev.scrapelake.dataset.Run;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a run on some sources, and shares out what is unread of them. One thread at a time. */
public final class Planner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);
  private static final int MOST_FILES_IN_SHARE = 500;

  /** Work for one reader. It has each Kafka partition at most once, and of one cluster. */
  public record Share(List<FilePart> files, List<TopicPart> topics) {
    public long bytes() {
      return files.stream().mapToLong(FilePart::bytes).sum()
          + topics.stream().mapToLong(TopicPart::bytes).sum();
    }
  }

  private final Dataset dataset;
  private final InputStores stores;
  private final Sources sources;
  private final boolean follow;
  private final List<TopicPlanner> topics = new ArrayList<>();
  private @Nullable Run run;
  private @Nullable FilePlanner files;

  /** It closes the dataset and the stores. */
  public Planner(Dataset dataset, InputStores stores, Sources sources, boolean follow) {
    this.dataset = dataset;
    this.stores = stores;
    this.sources = sources;
    this.follow = follow;
  }

  /** Connects to Kafka if need be, and returns the names of the inputs, as the log has them. */
  public List<String> connect(KafkaSettings kafka, boolean acceptDataLoss) throws IOException {
    List<String> inputs = new ArrayList<>(sources.files().stream().map(FilePattern::text).toList());
    for (Topics some : sources.topics()) {
      TopicPlanner planner = new TopicPlanner(new Brokers(some, kafka), acceptDataLoss);
      topics.add(planner);
      for (String uri : planner.uris()) {
        if (inputs.contains(uri)) {
          throw new UserError(
              "--input names the topic "
                  + uri.substring(uri.lastIndexOf('/') + 1)
                  + " twice. Name it once.");
        }
        inputs.add(uri);
      }
    }
    return inputs;
  }

  /** Fences earlier runs on these inputs, then takes the positions from the log. */
  public Run start(String job, List<String> inputs, Charset encoding) throws IOException {
    Run started = dataset.start(job, inputs);
    run = started;
    files = new FilePlanner(dataset, started, stores, sources.files(), encoding, follow);
    topics.forEach(planner -> planner.resume(dataset.state()));
    return started;
  }

  /** What is new since the last call. */
  public List<Share> plan(int readers) throws IOException {
    List<Share> shares = new ArrayList<>();
    pack(
            requireNonNull(files).plan(readers),
            FilePart::bytes,
            FilePart::id,
            MOST_FILES_IN_SHARE,
            readers)
        .forEach(parts -> shares.add(new Share(parts, List.of())));
    for (TopicPlanner planner : topics) {
      TopicPlanner.Listing listing;
      try {
        listing = planner.list();
      } catch (IOException e) {
        if (!follow) {
          throw e;
        }
        LOG.warn("{} Waiting for it.", e.getMessage());
        continue;
      }
      pack(
              planner.plan(listing, requireNonNull(run), readers),
              TopicPart::bytes,
              TopicPart::id,
              Integer.MAX_VALUE,
              readers)
          .forEach(parts -> shares.add(new Share(List.of(), parts)));
    }
    return shares;
  }

  private static <T> List<List<T>> pack(
      List<T> parts,
      java.util.function.ToLongFunction<T> weight,
      Function<T, Object> identity,
      int most,
      int readers) {
    long target = FilePlanner.partBytes(parts.stream().mapToLong(weight).sum(), readers);
    List<List<T>> packs = new ArrayList<>();
    Set<Object> packed = new HashSet<>();
    long bytes = 0;
    for (T part : parts) {
      long more = weight.applyAsLong(part);
      if (packs.isEmpty()
          || bytes + more > target
          || packed.size() == most
          || packed.contains(identity.apply(part))) {
        packs.add(new ArrayList<>());
        packed.clear();
        bytes = 0;
      }
      packs.get(packs.size() - 1).add(part);
      packed.add(identity.apply(part));
      bytes += more;
    }
    return packs;
  }

  /** Notes that a reader is done with file parts, one id for each. */
  public void finished(List<String> ids, List<Input> read) {
    requireNonNull(files).finished(ids, read);
  }

  /**
   * Reads the log's news, and passes progress on to Kafka's consumer group.
   *
   * @throws Fenced if a later run has taken over
   */
  public void keepUp() throws IOException {
    dataset.peek();
    if (dataset.state().runs().stream()
        .noneMatch(record -> record.id().equals(requireNonNull(run).id()))) {
      throw new Fenced();
    }
    topics.forEach(planner -> planner.report(dataset.state()));
  }

  /** Fails if a file that a reader could not find is there for this process. */
  public void requireGone(List<String> missing) throws IOException {
    for (String uri : missing) {
      if (stores.stat(uri) != null) {
        throw new UserError(
            uri
                + " is not there for the TaskManagers. Put the input on S3, or on a folder that they all share.");
      }
    }
  }

  @Override
  public void close() {
    topics.forEach(TopicPlanner::close);
    stores.close();
    dataset.close();
  }
}

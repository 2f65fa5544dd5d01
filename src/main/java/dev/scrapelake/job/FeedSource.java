package dev.scrapelake.job;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Files and Kafka topics as typed batches, from wherever the dataset's log says that they are
 * unread.
 */
final class FeedSource implements Source<Delivery, Assignment, Progress> {
  private static final long serialVersionUID = 1L;

  private final IngestSpec spec;

  FeedSource(IngestSpec spec) {
    this.spec = spec;
  }

  @Override
  public Boundedness getBoundedness() {
    return spec.follow() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public SplitEnumerator<Assignment, Progress> createEnumerator(
      SplitEnumeratorContext<Assignment> context) {
    return restoreEnumerator(context, new Progress(spec.job(), null, 0));
  }

  @Override
  public SplitEnumerator<Assignment, Progress> restoreEnumerator(
      SplitEnumeratorContext<Assignment> context, Progress progress) {
    return new FeedEnumerator(spec, context, progress);
  }

  @Override
  public SourceReader<Delivery, Assignment> createReader(SourceReaderContext context) {
    return new FeedReader(spec, context);
  }

  @Override
  public SimpleVersionedSerializer<Assignment> getSplitSerializer() {
    return new JsonSerializer<>(Assignment.class);
  }

  @Override
  public SimpleVersionedSerializer<Progress> getEnumeratorCheckpointSerializer() {
    return new JsonSerializer<>(Progress.class);
  }
}

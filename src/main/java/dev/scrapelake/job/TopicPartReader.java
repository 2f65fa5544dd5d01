package dev.scrapelake.job;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.dataset.Input;
import dev.scrapelake.dataset.Span;
import dev.scrapelake.input.Portion;
import dev.scrapelake.input.TopicPart;
import dev.scrapelake.normalize.Normalizer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads ranges of Kafka partitions into portions, through the Kafka connector's split reader.
 * Single-threaded.
 */
final class TopicPartReader implements AutoCloseable {
  /**
   * A range that was there when planned and gives nothing for this long is planned again, by a
   * restart.
   */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final IngestSpec spec;
  private final SourceReaderContext context;
  private final Normalizer normalizer;
  private final Map<String, KafkaPartitionSplitReader> readers = new HashMap<>();

  TopicPartReader(IngestSpec spec, SourceReaderContext context, Normalizer normalizer) {
    this.spec = spec;
    this.context = context;
    this.normalizer = normalizer;
  }

  /** The parts are of one cluster, and each of another partition. */
  void read(List<TopicPart> parts, Portion.Outlet outlet) throws IOException, InterruptedException {
    if (parts.isEmpty()) {
      return;
    }
    KafkaPartitionSplitReader reader =
        readers.computeIfAbsent(parts.get(0).servers(), this::connect);
    Map<String, Cursor> cursors = new HashMap<>();
    List<KafkaPartitionSplit> splits = new ArrayList<>();
    for (TopicPart part : parts) {
      KafkaPartitionSplit split =
          new KafkaPartitionSplit(
              new TopicPartition(part.topic(), part.partition()), part.from(), part.to());
      splits.add(split);
      cursors.put(split.splitId(), new Cursor(part));
    }
    reader.handleSplitsChanges(new SplitsAddition<>(splits));
    long lastRecord = System.nanoTime();
    while (!cursors.isEmpty()) {
      RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetched = reader.fetch();
      for (String split; (split = fetched.nextSplit()) != null; lastRecord = System.nanoTime()) {
        requireNonNull(cursors.get(split)).read(fetched, outlet.current());
      }
      for (String split : fetched.finishedSplits()) {
        // Transaction markers and aborted records at the end count as read.
        Cursor cursor = requireNonNull(cursors.remove(split));
        cursor.advance(cursor.part.to(), outlet.current());
      }
      outlet.sendIfFull();
      if (System.nanoTime() - lastRecord > PATIENCE.toNanos()) {
        throw new IOException("Kafka at " + parts.get(0).servers() + " has stopped answering.");
      }
    }
  }

  private KafkaPartitionSplitReader connect(String servers) {
    Properties properties = spec.kafka().forConsumer(servers);
    properties.put(
        KafkaSourceOptions.CLIENT_ID_PREFIX.key(),
        "scrapelake-" + spec.job() + "-" + readers.size());
    properties.put(KafkaSourceOptions.REGISTER_KAFKA_CONSUMER_METRICS.key(), "false");
    // The connector's metrics are of partitions that stay with one reader, which these do not.
    return new KafkaPartitionSplitReader(
        properties,
        context,
        new KafkaSourceReaderMetrics(UnregisteredMetricsGroup.createSourceReaderMetricGroup()));
  }

  @Override
  public void close() throws Exception {
    for (KafkaPartitionSplitReader reader : readers.values()) {
      reader.close();
    }
  }

  private final class Cursor {
    private final TopicPart part;
    private final String origin;
    private long position;

    Cursor(TopicPart part) {
      this.part = part;
      origin = "kafka://" + part.topic() + "/" + part.partition();
      position = part.from();
    }

    void read(RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetched, Portion portion) {
      Long given = spec.scrapeTime();
      long next = position;
      for (ConsumerRecord<byte[], byte[]> record;
          (record = fetched.nextRecordFromSplit()) != null; ) {
        normalizer.readMessage(
            record.value(),
            origin,
            record.offset(),
            given != null ? given : micros(record.timestamp()),
            portion.rows);
        next = record.offset() + 1;
      }
      advance(next, portion);
    }

    void advance(long next, Portion portion) {
      if (next > position) {
        portion.inputs.add(
            new Input(part.id(), part.uri(), List.of(new Span(position, next, null)), null));
        portion.bytes += (next - position) * TopicPart.RECORD_BYTES;
        position = next;
      }
    }
  }

  /**
   * A producer can leave a record's time out, or give it in the wrong unit: then the time of
   * reading stands in.
   */
  private static long micros(long millis) {
    long yearTenThousand = 253_402_300_800_000L;
    return 1000 * (millis < 0 || millis >= yearTenThousand ? System.currentTimeMillis() : millis);
  }
}

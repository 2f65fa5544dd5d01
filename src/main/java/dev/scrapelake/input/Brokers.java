package dev.scrapelake.input;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.UserError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a Kafka cluster about some topics. What may pass is an {@link IOException}; the rest is a
 * {@link UserError}.
 */
public final class Brokers implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(6);
  private static final int SAMPLE_RECORDS = 20_000;
  private static final int SAMPLE_BYTES = 32 << 20;

  /**
   * A partition as it is now.
   *
   * @param topicId differs when a topic has been deleted and made again
   * @param end where committed records end
   */
  record Partition(TopicPartition name, String topicId, long start, long end) {}

  private final Topics topics;
  private final KafkaSettings settings;
  private final Admin admin;
  private @Nullable String clusterId;

  public Brokers(Topics topics, KafkaSettings settings) throws IOException {
    this.topics = topics;
    this.settings = settings;
    try {
      // Refuses a setting of the wrong type now, not in a reader.
      var unused =
          new org.apache.kafka.clients.consumer.ConsumerConfig(
              settings.forConsumer(topics.servers()));
      admin = Admin.create(settings.forAdmin(topics.servers()));
    } catch (KafkaException e) {
      // A broker's name can be gone for as long as its pod restarts.
      if (withoutSecrets(e).contains("No resolvable")) {
        throw new IOException(
            "The Kafka address " + topics.servers() + " does not resolve. Check it.", e);
      }
      throw new UserError(
          "Cannot connect to Kafka at "
              + topics.servers()
              + ": "
              + withoutSecrets(e)
              + ". Check the address and --kafka-config.");
    }
  }

  /** A fault in a JAAS line is reported with a piece of that line. */
  private static String withoutSecrets(KafkaException failure) {
    Throwable cause = ExceptionUtils.getRootCause(failure);
    boolean jaas =
        Arrays.stream(cause.getStackTrace())
            .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
    return jaas ? "sasl.jaas.config is not well-formed" : String.valueOf(cause.getMessage());
  }

  Topics topics() {
    return topics;
  }

  /** Names a topic the same whichever of its cluster's brokers is given. */
  String uri(String topic) throws IOException {
    if (clusterId == null) {
      clusterId = await(admin.describeCluster().clusterId());
    }
    return Topics.SCHEME + clusterId + "/" + topic;
  }

  /** Fails unless the topics can be read. */
  public void check() throws IOException {
    var unused = partitions();
  }

  List<Partition> partitions() throws IOException {
    Map<TopicPartition, String> topicIds = new LinkedHashMap<>();
    for (var described : admin.describeTopics(topics.names()).topicNameValues().entrySet()) {
      TopicDescription topic;
      try {
        topic = await(described.getValue());
      } catch (IOException e) {
        if (e.getCause() instanceof UnknownTopicOrPartitionException) {
          throw new IOException(
              "Kafka at "
                  + topics.servers()
                  + " has no topic \""
                  + described.getKey()
                  + "\". Check its name.",
              e);
        }
        throw e;
      }
      topic
          .partitions()
          .forEach(
              partition ->
                  topicIds.put(
                      new TopicPartition(topic.name(), partition.partition()),
                      topic.topicId().toString()));
    }
    Map<TopicPartition, ListOffsetsResultInfo> starts =
        offsets(topicIds.keySet(), OffsetSpec.earliest());
    Map<TopicPartition, ListOffsetsResultInfo> ends =
        offsets(topicIds.keySet(), OffsetSpec.latest());
    List<Partition> partitions = new ArrayList<>();
    topicIds.forEach(
        (name, id) ->
            partitions.add(
                new Partition(
                    name,
                    id,
                    requireNonNull(starts.get(name)).offset(),
                    requireNonNull(ends.get(name)).offset())));
    return partitions;
  }

  private Map<TopicPartition, ListOffsetsResultInfo> offsets(
      Set<TopicPartition> partitions, OffsetSpec which) throws IOException {
    Map<TopicPartition, OffsetSpec> asked =
        partitions.stream().collect(Collectors.toMap(name -> name, name -> which));
    return await(
        admin.listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all());
  }

  /**
   * Tells the consumer group, if one is set, how far the dataset has come. Nothing depends on it.
   */
  void report(Map<TopicPartition, OffsetAndMetadata> positions) {
    String group = settings.group();
    if (group != null && !positions.isEmpty()) {
      admin.alterConsumerGroupOffsets(group, positions);
    }
  }

  /** Values from the start and the end of every partition, for inference and dry runs. */
  public List<byte[]> sample() throws IOException {
    List<Partition> partitions = partitions();
    long share = Math.max(1, SAMPLE_RECORDS / (2L * partitions.size()));
    List<byte[]> values = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings.forConsumer(topics.servers()))) {
      for (Partition partition : partitions) {
        long middle = Math.min(partition.end(), partition.start() + share);
        int bytes = SAMPLE_BYTES / (2 * partitions.size());
        read(consumer, partition.name(), partition.start(), middle, bytes, values);
        read(
            consumer,
            partition.name(),
            Math.max(middle, partition.end() - share),
            partition.end(),
            bytes,
            values);
      }
    } catch (KafkaException e) {
      throw explain(e);
    }
    return values;
  }

  private static void read(
      KafkaConsumer<byte[], byte[]> consumer,
      TopicPartition name,
      long from,
      long to,
      int mostBytes,
      List<byte[]> values) {
    consumer.assign(List.of(name));
    consumer.seek(name, from);
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    for (long bytes = 0;
        consumer.position(name) < to && bytes < mostBytes && System.nanoTime() < deadline; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
        if (record.offset() < to && record.value() != null && bytes < mostBytes) {
          values.add(record.value());
          bytes += record.value().length;
        }
      }
    }
  }

  private <T> T await(Future<T> answer) throws IOException {
    try {
      return answer.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException(
          "No answer from Kafka at "
              + topics.servers()
              + ". Check the address, and the security settings in --kafka-config.",
          e);
    } catch (ExecutionException e) {
      throw explain(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private IOException explain(Throwable failure) {
    if (failure instanceof AuthenticationException || failure instanceof AuthorizationException) {
      throw new UserError(
          "Kafka at "
              + topics.servers()
              + " refused access ("
              + failure.getMessage()
              + "). Check --kafka-config.",
          failure);
    }
    return new IOException(
        "Kafka at " + topics.servers() + " failed: " + failure.getMessage(), failure);
  }

  @Override
  public void close() {
    // Zero drops pending calls, and waits for the thread: a cluster closes the class loader next.
    admin.close(Duration.ZERO);
  }
}

package dev.scrapelake.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scrapelake.testing.KafkaBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends a feed to a topic, about 2,000 records a second, until it is closed. */
final class KafkaLoad implements AutoCloseable {
  /** The job jar brings two of these codecs, and leaves the others to the JDK and to Flink. */
  private static final List<String> CODECS = List.of("lz4", "zstd", "snappy", "gzip");

  private final CompletableFuture<Void> sending;
  private volatile boolean closed;

  KafkaLoad(Feed feed, String topic) {
    sending =
        CompletableFuture.runAsync(
            () -> send(feed, topic), task -> new Thread(task, "load").start());
  }

  private void send(Feed feed, String topic) {
    for (int turn = 0; !closed; turn++) {
      try (var producer =
          KafkaBroker.shared()
              .producer(Map.of("compression.type", CODECS.get(turn % CODECS.size())))) {
        List<Future<?>> answers = new ArrayList<>();
        for (int burst = 0; burst < 20; burst++) {
          for (int i = 0; i < 200; i++) {
            byte[] record = feed.next().getBytes(UTF_8);
            // As its own key, a record goes to any of the partitions.
            answers.add(producer.send(new ProducerRecord<>(topic, record, record)));
          }
          Thread.sleep(100);
        }
        for (Future<?> answer : answers) {
          answer.get();
        }
      } catch (InterruptedException | ExecutionException e) {
        throw new IllegalStateException("Kafka did not take the load", e);
      }
    }
  }

  /** Returns once the topic holds all that the feed has given. */
  @Override
  public void close() {
    closed = true;
    sending.join();
  }
}

package dev.scrapelake.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scrapelake.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic on a real broker that holds an input's records, a file to a partition. */
final class Topic implements AutoCloseable {
  private final KafkaBroker broker = KafkaBroker.shared();
  private final String name;

  Topic(Feed input) throws IOException {
    List<Path> files = input.list();
    name = broker.newTopic(files.size());
    try (KafkaProducer<byte[], byte[]> producer =
        broker.producer(Map.of("batch.size", 1 << 18, "linger.ms", 100))) {
      for (Path file : files) {
        int partition = files.indexOf(file);
        try (Stream<String> lines = Files.lines(file)) {
          // A lost record shows in every contender's totals.
          lines.forEach(
              line -> {
                var unused =
                    producer.send(
                        new ProducerRecord<>(name, partition, null, line.getBytes(UTF_8)));
              });
        }
      }
    }
  }

  String address() {
    return "kafka://" + broker.address() + "/" + name;
  }

  @Override
  public void close() throws ExecutionException, InterruptedException {
    broker.admin().deleteTopics(List.of(name)).all().get();
  }
}

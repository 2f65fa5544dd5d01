package dev.scrapelake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.Part;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * What other tests assume of the servers, so that a new version of one cannot weaken them unseen.
 */
class FixturesTest {
  /** A winner whose request is retried is told 412 too, as the commit log allows for. */
  @Test
  void atMostOneOfManyRacingConditionalPutsWinsAndItsContentStays() throws Exception {
    S3Server server = S3Server.shared();
    String bucket = server.newBucket();
    var threads = Executors.newFixedThreadPool(6);
    int won = 0;
    for (int round = 0; round < 5; round++) {
      String key = "log/" + round;
      Callable<String> put =
          () -> {
            String content = Thread.currentThread().getName() + System.nanoTime();
            try {
              server
                  .client()
                  .putObject(
                      request -> request.bucket(bucket).key(key).ifNoneMatch("*"),
                      RequestBody.fromString(content));
              return content;
            } catch (S3Exception e) {
              assertThat(e.statusCode()).isEqualTo(412);
              return "";
            }
          };
      List<String> winners = new ArrayList<>();
      for (Future<String> content : threads.invokeAll(Collections.nCopies(6, put))) {
        winners.add(content.get());
      }
      winners.removeIf(String::isEmpty);
      if (!winners.isEmpty()) {
        won++;
        assertThat(winners)
            .containsExactly(
                server
                    .client()
                    .getObjectAsBytes(request -> request.bucket(bucket).key(key))
                    .asUtf8String());
      }
    }
    assertThat(won).isPositive();
    threads.shutdown();
  }

  @Test
  void anOpenUploadIsListedAndOutlivesAnOutage(@TempDir Path folder) {
    try (var server = new S3Server()) {
      S3Client client = server.client();
      String bucket = server.newBucket();
      String key = "lake/data/day=1/part";
      String upload =
          client.createMultipartUpload(request -> request.bucket(bucket).key(key)).uploadId();
      client.uploadPart(
          request -> request.bucket(bucket).key(key).uploadId(upload).partNumber(1),
          RequestBody.fromString("0123456789"));

      server.stop();
      assertThatThrownBy(() -> server.openUploads(bucket)).isInstanceOf(SdkClientException.class);
      server.start();

      assertThat(server.openUploads(bucket)).containsExactly(key);
      assertThat(server.keys(bucket, "")).isEmpty();
      Part part =
          client
              .listParts(request -> request.bucket(bucket).key(key).uploadId(upload))
              .parts()
              .get(0);
      CompletedPart completed = CompletedPart.builder().partNumber(1).eTag(part.eTag()).build();
      client.completeMultipartUpload(
          request ->
              request
                  .bucket(bucket)
                  .key(key)
                  .uploadId(upload)
                  .multipartUpload(parts -> parts.parts(completed)));

      assertThat(server.openUploads(bucket)).isEmpty();
      assertThat(
              client
                  .getObjectAsBytes(request -> request.bucket(bucket).key(key).range("bytes=2-4"))
                  .asUtf8String())
          .isEqualTo("234");
      assertThat(server.download(bucket, "lake", folder).resolve("data/day=1/part"))
          .hasContent("0123456789");
    }
  }

  @Test
  void theBrokerKeepsTransactionsOverARestart() throws Exception {
    KafkaBroker broker = KafkaBroker.shared();
    String topic = broker.newTopic(1);
    try (var producer = broker.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, "aborted".getBytes(UTF_8))).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, "committed".getBytes(UTF_8))).get();
      producer.commitTransaction();
    }
    broker.restart();

    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker.address(),
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest");
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      List<String> values = new ArrayList<>();
      for (int poll = 0; poll < 60 && values.isEmpty(); poll++) {
        consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
      }
      assertThat(values).containsExactly("committed");
    }
  }

  @Test
  void duckGivesPartitionsNullsAndTimesAsText(@TempDir Path dataset) throws Exception {
    Path file = Files.createDirectories(dataset.resolve("data/month=05")).resolve("part.parquet");
    try (var connection = DriverManager.getConnection("jdbc:duckdb:");
        var statement = connection.createStatement()) {
      statement.execute(
          "COPY (SELECT NULL::INT a, TIMESTAMPTZ '2026-05-01 02:00:00+02' b) TO '" + file + "'");
    }
    assertThat(Duck.row(dataset, "FROM t")).containsExactly("NULL", "2026-05-01 00:00:00+00", "05");
  }
}

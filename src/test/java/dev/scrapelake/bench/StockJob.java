package dev.scrapelake.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.formats.parquet.ParquetWriterFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;

/**
 * The Flink job that one would write for clean product rows from Flink's own parts. Its arguments
 * are the input (a folder or {@code kafka://HOST:PORT/TOPIC}), the output and the schema file.
 */
final class StockJob {
  /**
   * A bucket buffers a row group until the next checkpoint: ten of the default size overflow 1 GB.
   */
  private static final long ROW_GROUP_BYTES = 32L << 20;

  private StockJob() {}

  public static void main(String[] arguments) throws Exception {
    String schema = Files.readString(Path.of(arguments[2]));
    Configuration settings = new Configuration();
    for (String host :
        List.of(
            "rest.bind-address", "rest.address", "jobmanager.bind-host", "taskmanager.bind-host")) {
      settings.setString(host, "127.0.0.1");
    }
    settings.setString("security.delegation.tokens.enabled", "false");
    settings.setString("restart-strategy.type", "none");
    settings.setString("pipeline.object-reuse", "true");
    settings.setString("execution.checkpointing.interval", "5 min");
    if (arguments[1].startsWith("s3://")) {
      settings.setString("s3.endpoint", requireNonNull(System.getenv("AWS_ENDPOINT_URL")));
      settings.setString("s3.access-key", requireNonNull(System.getenv("AWS_ACCESS_KEY_ID")));
      settings.setString("s3.secret-key", requireNonNull(System.getenv("AWS_SECRET_ACCESS_KEY")));
      settings.setString("s3.path.style.access", "true");
      settings.setString(
          "s3.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
      FileSystem.initialize(settings, PluginUtils.createPluginManagerFromRootFolder(settings));
    }
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(
            Runtime.getRuntime().availableProcessors(), settings);
    flink
        .fromSource(source(arguments[0]), WatermarkStrategy.noWatermarks(), "lines")
        .map(new ToRecord(schema))
        .sinkTo(
            FileSink.forBulkFormat(
                    new org.apache.flink.core.fs.Path(arguments[1] + "/data"),
                    new ParquetWriterFactory<GenericRecord>(file -> writer(file, schema)))
                .withBucketAssigner(new ByDate())
                .withOutputFileConfig(OutputFileConfig.builder().withPartSuffix(".parquet").build())
                .build());
    flink.execute();
    // Like the launcher, this does not wait for the cluster's threads to end.
    System.exit(0);
  }

  private static Source<String, ?, ?> source(String input) {
    if (!input.startsWith("kafka://")) {
      return FileSource.forRecordStreamFormat(
              new TextLineInputFormat(), new org.apache.flink.core.fs.Path(input))
          .build();
    }
    URI topic = URI.create(input);
    return KafkaSource.<String>builder()
        .setBootstrapServers(topic.getAuthority())
        .setTopics(topic.getPath().substring(1))
        .setProperty("isolation.level", "read_committed")
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setBounded(OffsetsInitializer.latest())
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .build();
  }

  private static ParquetWriter<GenericRecord> writer(OutputFile file, String schema)
      throws IOException {
    return AvroParquetWriter.<GenericRecord>builder(file)
        .withSchema(new Schema.Parser().parse(schema))
        .withDataModel(GenericData.get())
        .withCompressionCodec(CompressionCodecName.ZSTD)
        .withRowGroupSize(ROW_GROUP_BYTES)
        .build();
  }

  private static final class ToRecord extends RichMapFunction<String, GenericRecord> {
    private static final long serialVersionUID = 1L;
    private static final List<String> TEXTS =
        List.of("source", "sku", "url", "title", "category", "currency", "availability");

    private final String schema;
    private transient ObjectMapper json;
    private transient GenericRecord record;

    ToRecord(String schema) {
      this.schema = schema;
    }

    @Override
    public void open(OpenContext context) {
      json = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
      record = new GenericData.Record(new Schema.Parser().parse(schema));
    }

    @Override
    public GenericRecord map(String line) throws IOException {
      JsonNode tree = json.readTree(line);
      for (String key : TEXTS) {
        record.put(key, tree.path(key).textValue());
      }
      BigInteger cents = tree.get("price").decimalValue().setScale(2).unscaledValue();
      Instant time = Instant.parse(tree.get("scraped_at").textValue());
      record.put("price", ByteBuffer.wrap(cents.toByteArray()));
      record.put("in_stock", tree.get("in_stock").booleanValue());
      record.put("scraped_at", ChronoUnit.MICROS.between(Instant.EPOCH, time));
      return record;
    }
  }

  private static final class ByDate implements BucketAssigner<GenericRecord, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String getBucketId(GenericRecord record, BucketAssigner.Context context) {
      return "scrape_date="
          + LocalDate.ofEpochDay(TimeUnit.MICROSECONDS.toDays((Long) record.get("scraped_at")));
    }

    @Override
    public SimpleVersionedSerializer<String> getSerializer() {
      return SimpleVersionedStringSerializer.INSTANCE;
    }
  }
}

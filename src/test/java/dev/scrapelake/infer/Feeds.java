package dev.scrapelake.infer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.ByteSource;
import dev.scrapelake.normalize.ReadOptions;
import dev.scrapelake.schema.FeedSchema;
import dev.scrapelake.schema.Field;
import dev.scrapelake.schema.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small feeds for tests, and what is inferred of them. */
final class Feeds {
  private Feeds() {}

  static Sample files(String... contents) {
    List<ByteSource> files = new ArrayList<>();
    for (String content : contents) {
      files.add(ByteSource.of("/feed-" + files.size(), content.getBytes(UTF_8)));
    }
    return new Sample(files, List.of());
  }

  /** Also holds that the schema's file reads back as the same schema. */
  static Inferred infer(Sample sample, String... partitionBy) throws IOException {
    Inferred inferred = Inference.infer(sample, ReadOptions.DEFAULT, List.of(partitionBy));
    assertThat(FeedSchema.parse(inferred.schema().toJson(), "inferred"))
        .isEqualTo(inferred.schema());
    return inferred;
  }

  static FeedSchema schemaOf(String... contents) throws IOException {
    return infer(files(contents)).schema();
  }

  /** The schema of a feed, which must take every value as it is. */
  static FeedSchema losslessSchemaOf(String... contents) throws IOException {
    FeedSchema schema = schemaOf(contents);
    DryRun run = DryRun.of(files(contents), schema, ReadOptions.DEFAULT, List.of());
    assertThat(run.tally().rescuedByField).isEmpty();
    assertThat(run.tally().unknownKeys).isEmpty();
    assertThat(run.tally().rejected).isZero();
    return schema;
  }

  /** JSON lines with one key, from literals in which ' stands for a double quote. */
  static String column(String key, String... literals) {
    return Stream.of(literals)
        .map(literal -> "{\"" + key + "\":" + literal.replace('\'', '"') + "}\n")
        .collect(Collectors.joining());
  }

  static Field field(FeedSchema schema, String name) {
    return requireNonNull(schema.record().field(name), name);
  }

  static List<String> columns(FeedSchema schema) {
    return columns(schema.record());
  }

  static List<String> columns(Type.Struct record) {
    return record.fields().stream()
        .map(field -> field.name() + " " + field.type().describe())
        .toList();
  }
}

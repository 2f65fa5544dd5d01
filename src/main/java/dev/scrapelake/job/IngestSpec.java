package dev.scrapelake.job;

import dev.scrapelake.UserError;
import dev.scrapelake.dataset.Dataset;
import dev.scrapelake.dataset.Partitioning;
import dev.scrapelake.input.InputStores;
import dev.scrapelake.input.KafkaSettings;
import dev.scrapelake.input.Sources;
import dev.scrapelake.normalize.ReadOptions;
import dev.scrapelake.schema.FeedSchema;
import dev.scrapelake.store.StorageSettings;
import dev.scrapelake.store.Store;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an ingest job is told.
 *
 * @param job new for each command, and the same through the job's restarts
 * @param schemaJson the text of schema version {@code schemaVersion}
 * @param scrapeTime stands in for a record's own, in microseconds; null for the file's or message's
 *     time
 * @param targetSize the size at which a file rolls
 */
public record IngestSpec(
    String job,
    Sources sources,
    KafkaSettings kafka,
    String output,
    StorageSettings storage,
    String schemaJson,
    int schemaVersion,
    List<String> partitionBy,
    ReadOptions options,
    @Nullable Long scrapeTime,
    boolean follow,
    boolean acceptDataLoss,
    long targetSize)
    implements Serializable {

  FeedSchema schema() {
    return FeedSchema.parse(schemaJson, "the schema");
  }

  Partitioning partitioning() {
    return new Partitioning(partitionBy);
  }

  Store openStore() {
    return ClusterStorage.open(output, storage);
  }

  InputStores openInputs() {
    return new InputStores(root -> ClusterStorage.open(root, storage));
  }

  /** The command has created the dataset, so a process that cannot find it sees another disk. */
  Dataset openDataset() throws IOException {
    Dataset dataset = Dataset.openOrNew(openStore());
    if (dataset.schemaVersion() < schemaVersion) {
      dataset.close();
      throw notShared();
    }
    return dataset;
  }

  UserError notShared() {
    return new UserError(
        "The dataset "
            + output
            + " is not there for every process of the cluster. Write to S3, or to a folder that the client, the JobManager and all TaskManagers share.");
  }
}

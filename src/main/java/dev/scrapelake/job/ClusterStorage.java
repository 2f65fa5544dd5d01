package dev.scrapelake.job;

import dev.scrapelake.store.Locations;
import dev.scrapelake.store.StorageSettings;
import dev.scrapelake.store.Store;
import java.util.List;
import org.apache.flink.configuration.ConfigConstants;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.jspecify.annotations.Nullable;

/** Gives the commit log's S3 client the settings that a cluster gives its S3 plugin. */
public final class ClusterStorage {
  private static volatile boolean embedded;

  private ClusterStorage() {}

  /** For the embedded cluster, which has no configuration file, whatever FLINK_CONF_DIR names. */
  static void ignoreConfiguration() {
    embedded = true;
  }

  /** Opens a store in whichever Flink process this is. */
  public static Store open(String location, StorageSettings settings) {
    return Store.open(location, Locations.isS3(location) ? complete(settings) : settings);
  }

  /**
   * The settings, with this process's {@code config.yaml} where they and the environment are
   * silent.
   */
  public static StorageSettings complete(StorageSettings settings) {
    if (embedded || System.getenv(ConfigConstants.ENV_FLINK_CONF_DIR) == null) {
      return settings;
    }
    Configuration cluster = GlobalConfiguration.loadConfiguration();
    String endpoint = StorageSettings.of(settings.endpoint(), false).endpoint();
    String configured = setting(cluster, "endpoint");
    if (endpoint == null && configured != null) {
      endpoint = configured.contains("://") ? configured : "https://" + configured;
    }
    String access = setting(cluster, "access-key", "access.key");
    String secret = setting(cluster, "secret-key", "secret.key");
    return new StorageSettings(
        endpoint,
        settings.singleWriter(),
        access == null || secret == null ? null : new StorageSettings.Keys(access, secret));
  }

  private static @Nullable String setting(Configuration cluster, String... names) {
    for (String prefix : List.of("s3.", "s3a.", "fs.s3a.")) {
      for (String name : names) {
        String value = cluster.getString(prefix + name, "");
        if (!value.isEmpty()) {
          return value;
        }
      }
    }
    return null;
  }
}

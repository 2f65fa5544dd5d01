package dev.scrapelake.job;

import dev.scrapelake.store.S3Clients;
import dev.scrapelake.store.StorageSettings;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.core.plugin.PluginUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sets up Flink's S3 file system for an embedded cluster, which does not do that itself and would
 * ignore the endpoint.
 */
final class S3Plugin {
  private static @Nullable PluginManager plugins;

  private S3Plugin() {}

  static synchronized void initialize(StorageSettings storage, Path temporary) {
    System.setProperty("aws.java.v1.disableDeprecationAnnouncement", "true");
    Configuration settings = new Configuration();
    settings.set(CoreOptions.TMP_DIRS, temporary.toString());
    // The plugin's own chain has neither profiles nor web identity.
    settings.setString(
        "s3.aws.credentials.provider", "com.amazonaws.auth.DefaultAWSCredentialsProviderChain");
    // The job's restart is the patient retry. Hadoop's own would hold a failing command for many
    // minutes.
    settings.setString("s3.attempts.maximum", "3");
    settings.setString("s3.retry.limit", "2");
    if (storage.endpoint() != null) {
      settings.setString("s3.endpoint", storage.endpoint());
      settings.setString("s3.endpoint.region", S3Clients.region());
      settings.setString("s3.path.style.access", "true");
    }
    if (plugins == null) {
      plugins = PluginUtils.createPluginManagerFromRootFolder(settings);
    }
    FileSystem.initialize(settings, plugins);
  }
}

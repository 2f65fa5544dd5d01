package dev.scrapelake.system;

import dev.scrapelake.testing.S3Endpoint;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** MinIO in a process of its own. */
final class Minio extends S3Endpoint implements AutoCloseable {
  private final Child server;

  /** Starts a server that keeps its objects under {@code folder}. */
  Minio(Path folder) {
    server =
        new Child(
            "minio",
            Map.of(
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_ROOT_USER",
                ACCESS_KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET_KEY,
                "HOME",
                folder.toString()),
            List.of(
                Programs.server("minio"),
                "server",
                "--address",
                URI.create(endpoint()).getAuthority(),
                folder.resolve("objects")));
    server.await("MinIO answers", () -> client().listBuckets().buckets().isEmpty());
  }

  /** What points scrapelake, or another program built on an AWS SDK, at this server. */
  Map<String, String> environment() {
    return Map.of("AWS_ENDPOINT_URL", endpoint());
  }

  @Override
  public void close() {
    server.kill();
  }
}

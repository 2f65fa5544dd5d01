package dev.scrapelake.bench;

import static org.awaitility.Awaitility.await;

import dev.scrapelake.testing.S3Endpoint;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** The {@code minio} on the PATH, with one bucket. */
final class ObjectStore extends S3Endpoint implements AutoCloseable {
  private final Process server;
  private final String bucket;

  ObjectStore(Path folder) throws IOException {
    ProcessBuilder minio =
        new ProcessBuilder(
            "minio", "server", "--address", URI.create(endpoint()).getAuthority(), "objects");
    minio.environment().keySet().removeIf(name -> name.startsWith("MINIO_"));
    minio.environment().put("HOME", folder.toString());
    minio
        .environment()
        .putAll(Map.of("MINIO_ROOT_USER", ACCESS_KEY, "MINIO_ROOT_PASSWORD", SECRET_KEY));
    minio.environment().putAll(Map.of("MINIO_UPDATE", "off", "MINIO_BROWSER", "off"));
    minio.directory(folder.toFile()).redirectErrorStream(true);
    server = minio.redirectOutput(folder.resolve("minio.log").toFile()).start();
    bucket =
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .until(this::newBucket, Objects::nonNull);
  }

  String dataset() {
    return "s3://" + bucket + "/dataset";
  }

  Path downloadDataset(Path folder) {
    return download(bucket, "dataset", folder);
  }

  void deleteDataset() {
    keys(bucket, "")
        .forEach(key -> client().deleteObject(request -> request.bucket(bucket).key(key)));
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}

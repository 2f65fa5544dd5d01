package dev.scrapelake.testing;

import java.net.URI;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/** A real S3 server inside the test JVM, with its objects in memory. */
public final class S3Server extends S3Endpoint implements AutoCloseable {
  private static S3Server shared;

  private final BlobStore objects = new TransientNio2BlobStore();
  private S3Proxy proxy;

  /** Starts a server for one test, which may then stop it without harm to others. */
  public S3Server() {
    start();
  }

  /** The server that tests share, each in a bucket of its own. It ends with the JVM. */
  public static synchronized S3Server shared() {
    if (shared == null) {
      shared = new S3Server();
    }
    return shared;
  }

  /** Ends an outage: the same port serves the same objects and uploads again. */
  public synchronized void start() {
    proxy =
        S3Proxy.builder()
            .blobStore(objects)
            .endpoint(URI.create(endpoint()))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, SECRET_KEY)
            .ignoreUnknownHeaders(true)
            .stopTimeout(0)
            .build();
    try {
      proxy.start();
    } catch (Exception e) {
      throw new IllegalStateException("The S3 server did not start", e);
    }
  }

  /** Begins an outage: open connections break, and new ones are refused. */
  public synchronized void stop() {
    try {
      proxy.stop();
    } catch (Exception e) {
      throw new IllegalStateException("The S3 server did not stop", e);
    }
  }

  @Override
  public void close() {
    stop();
  }
}

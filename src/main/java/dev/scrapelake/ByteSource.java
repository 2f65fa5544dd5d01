package dev.scrapelake;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A file's bytes as they were when it was listed, wherever it is stored. */
public interface ByteSource {
  /** Names the file in messages and rejects: an absolute path, or {@code s3://BUCKET/KEY}. */
  String uri();

  /** The size when it was listed. Bytes appended since are never returned. */
  long size();

  /**
   * The bytes {@code [from, to)}, unbuffered. Each call is a request on S3. The stream throws if
   * the file has become shorter.
   */
  InputStream open(long from, long to) throws IOException;

  default byte[] read(long from, long to) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(to - from)];
    try (InputStream in = open(from, to)) {
      in.readNBytes(bytes, 0, bytes.length);
    }
    return bytes;
  }

  static ByteSource of(String uri, byte[] bytes) {
    return new ByteSource() {
      @Override
      public String uri() {
        return uri;
      }

      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public InputStream open(long from, long to) {
        return new ByteArrayInputStream(bytes, (int) from, (int) (to - from));
      }
    };
  }
}

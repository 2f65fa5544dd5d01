package dev.scrapelake.input;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Tells whether a file still begins with what was read of it. */
final class Fingerprints {
  static final int HEAD_BYTES = 4 << 10;
  static final int TAIL_BYTES = 64 << 10;

  private Fingerprints() {}

  static Content of(ByteSource file, long modified) throws IOException {
    long size = file.size();
    byte[] tail = file.read(Math.max(0, size - TAIL_BYTES), size);
    byte[] head = size <= TAIL_BYTES ? tail : file.read(0, HEAD_BYTES);
    return new Content(
        size,
        modified,
        hash(head, (int) Math.min(size, HEAD_BYTES)),
        hash(tail, tail.length),
        -1,
        List.of());
  }

  /** Two different CRCs, which the processor computes, make 64 bits. */
  static long hash(byte[] bytes, int length) {
    CRC32C high = new CRC32C();
    CRC32 low = new CRC32();
    high.update(bytes, 0, length);
    low.update(bytes, 0, length);
    return high.getValue() << 32 | low.getValue();
  }

  /** Whether the file has the same head and tail, up to the known size. */
  static boolean matches(Content known, ByteSource prefix) throws IOException {
    Content now = of(prefix, known.modified());
    return now.head() == known.head() && now.tail() == known.tail();
  }

  /** Whether what lies between is the same too. This reads it. */
  static boolean checksumsMatch(Content known, ByteSource prefix) throws IOException {
    for (Content.Checksum checksum : known.checksums()) {
      Checksummed checked = new Checksummed(prefix);
      try (InputStream in = checked.open(checksum.from(), checksum.to())) {
        org.apache.commons.io.IOUtils.consume(in);
      }
      if (!checked.checksums().equals(List.of(checksum))) {
        return false;
      }
    }
    return true;
  }
}

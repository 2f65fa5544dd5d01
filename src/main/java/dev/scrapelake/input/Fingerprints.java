package dev.scrapelake.input;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

  /** Whether a stream begins with the known content, by every checksum of it. Reads that far. */
  static boolean begins(Content known, InputStream in) throws IOException {
    List<Content.Checksum> checksums = new ArrayList<>(known.checksums());
    // The upper half of a hash is a checksum too.
    checksums.add(new Content.Checksum(0, Math.min(known.size(), HEAD_BYTES), known.head() >>> 32));
    checksums.add(
        new Content.Checksum(
            Math.max(0, known.size() - TAIL_BYTES), known.size(), known.tail() >>> 32));
    List<CRC32C> sums = Stream.generate(CRC32C::new).limit(checksums.size()).toList();
    byte[] buffer = new byte[(int) Math.min(known.size(), 256 << 10)];
    for (long position = 0; position < known.size(); ) {
      int count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, known.size() - position));
      if (count == 0) {
        return false;
      }
      for (int i = 0; i < checksums.size(); i++) {
        Content.Checksum checksum = checksums.get(i);
        long from = Math.max(position, checksum.from());
        long to = Math.min(position + count, checksum.to());
        if (from < to) {
          sums.get(i).update(buffer, (int) (from - position), (int) (to - from));
          if (to == checksum.to() && sums.get(i).getValue() != checksum.crc()) {
            return false;
          }
        }
      }
      position += count;
    }
    return true;
  }
}

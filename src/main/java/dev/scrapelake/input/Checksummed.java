package dev.scrapelake.input;

import dev.scrapelake.ByteSource;
import dev.scrapelake.dataset.Content;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;

/** A file that notes the checksum of the longest stretch that is read from it. */
final class Checksummed implements ByteSource {
  private final ByteSource file;
  private final List<Stretch> stretches = new ArrayList<>();

  Checksummed(ByteSource file) {
    this.file = file;
  }

  @Override
  public String uri() {
    return file.uri();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public InputStream open(long from, long to) throws IOException {
    Stretch stretch = new Stretch(file.open(from, to), from);
    stretches.add(stretch);
    return stretch;
  }

  /** The stored bytes read so far, for a progress bar. */
  long bytesRead() {
    return stretches.stream().mapToLong(stretch -> stretch.count).sum();
  }

  /** One checksum, or none if the file's tail hash covers it whole. */
  List<Content.Checksum> checksums() {
    if (file.size() <= Fingerprints.TAIL_BYTES) {
      return List.of();
    }
    return stretches.stream()
        .filter(stretch -> stretch.count > 0)
        .max(Comparator.comparingLong(stretch -> stretch.count))
        .map(
            stretch ->
                new Content.Checksum(
                    stretch.from, stretch.from + stretch.count, stretch.crc.getValue()))
        .stream()
        .toList();
  }

  private static final class Stretch extends InputStream {
    private final InputStream in;
    private final long from;
    private final CRC32C crc = new CRC32C();
    private long count;

    Stretch(InputStream in, long from) {
      this.in = in;
      this.from = from;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      if (read > 0) {
        crc.update(into, offset, read);
        count = count + read;
      }
      return read;
    }

    @Override
    public int available() throws IOException {
      return in.available();
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}

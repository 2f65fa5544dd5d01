package dev.scrapelake.job;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.core.fs.FSDataOutputStream;

/**
 * Passes bytes on in blocks of one size. Flink's S3 stream ends a part at the first write past its
 * threshold, so this also makes an upload's parts all of one size, as R2 demands.
 */
final class EvenStream extends FSDataOutputStream {
  private static final int BLOCK_BYTES = 64 << 10;

  private final OutputStream out;
  private final byte[] block = new byte[BLOCK_BYTES];
  private int filled;
  private long position;

  EvenStream(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, BLOCK_BYTES - filled);
      System.arraycopy(bytes, offset + done, block, filled, count);
      filled += count;
      done += count;
      if (filled == BLOCK_BYTES) {
        drain();
      }
    }
    position += length;
  }

  /** Passes on the last, shorter block. */
  void drain() throws IOException {
    out.write(block, 0, filled);
    filled = 0;
  }

  @Override
  public long getPos() {
    return position;
  }

  // FileSink flushes, syncs and closes the stream below.

  @Override
  public void flush() {}

  @Override
  public void sync() {}

  @Override
  public void close() {}
}

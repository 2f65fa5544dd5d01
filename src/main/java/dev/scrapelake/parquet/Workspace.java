package dev.scrapelake.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.lang.ref.Cleaner;
import java.util.Arrays;

/**
 * A thread's zstd contexts and scratch memory. Writers and readers borrow it within one call and
 * own nothing native, so they are cheap to create and safe to abandon.
 */
final class Workspace {
  /**
   * On titles and URLs zstd's level 1 writes a tenth more than this, and level 3 takes a third
   * longer to save 3%.
   */
  static final int QUICK = 2;

  /**
   * For dictionaries, which are written once, and long text and plain numbers, which no encoding
   * helps.
   */
  static final int THOROUGH = 4;

  /** The quick level's own window is too small for a page. */
  private static final int WINDOW_LOG = 22;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final ThreadLocal<Workspace> CURRENT = ThreadLocal.withInitial(Workspace::new);

  /** The page being put together. */
  final PageBuffer page = new PageBuffer();

  /** For trying out an encoding while a page is being put together. */
  final PageBuffer trial = new PageBuffer();

  private final PageBuffer compressed = new PageBuffer();
  private final ZstdCompressCtx compressor = new ZstdCompressCtx().setWindowLog(WINDOW_LOG);
  private final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();
  private long[] numbers = new long[0];

  private Workspace() {
    CLEANER.register(this, compressor::close);
    CLEANER.register(this, decompressor::close);
  }

  static Workspace current() {
    return CURRENT.get();
  }

  /** An array of at least this length, with whatever its last user left in it. */
  long[] numbers(int length) {
    if (numbers.length < length) {
      numbers = new long[Math.max(length, numbers.length * 2)];
    }
    return numbers;
  }

  /** Compresses a buffer's bytes and empties it. */
  byte[] compress(PageBuffer source, int level) {
    int size = compressedSize(source, level);
    byte[] result = Arrays.copyOf(compressed.bytes(), size);
    compressed.clear();
    return result;
  }

  /** What a buffer's bytes compress to. Empties it. */
  int compressedSize(PageBuffer source) {
    return compressedSize(source, THOROUGH);
  }

  private int compressedSize(PageBuffer source, int level) {
    compressor.setLevel(level);
    byte[] target = compressed.roomFor(Math.toIntExact(Zstd.compressBound(source.size())));
    int size =
        compressor.compressByteArray(target, 0, target.length, source.bytes(), 0, source.size());
    source.clear();
    return size;
  }

  /** Returns the number of bytes put at the start of {@code target}. */
  int decompress(byte[] source, int start, int length, byte[] target) {
    return decompressor.decompressByteArray(target, 0, target.length, source, start, length);
  }
}

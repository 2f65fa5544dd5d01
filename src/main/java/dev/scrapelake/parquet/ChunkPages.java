package dev.scrapelake.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** The pages of one column of one row group, checked and decompressed one by one. */
final class ChunkPages {
  private final byte[] bytes;
  private final int end;
  private int at;

  /** {@code input} is valid until the thread's next page is read or written. */
  record Page(PageHeader header, PageInput input) {}

  ChunkPages(ColumnMetaData chunk, byte[] bytes, int start) {
    if (chunk.getCodec() != CompressionCodec.ZSTD) {
      throw new IllegalStateException("it is compressed with " + chunk.getCodec() + ", not ZSTD");
    }
    this.bytes = bytes;
    at = start;
    end = Math.toIntExact(start + chunk.getTotal_compressed_size());
  }

  static long startOf(ColumnMetaData chunk) {
    return chunk.isSetDictionary_page_offset()
        ? chunk.getDictionary_page_offset()
        : chunk.getData_page_offset();
  }

  boolean hasNext() {
    return at < end;
  }

  Page next() {
    ByteArrayInputStream in = new ByteArrayInputStream(bytes, at, end - at);
    PageHeader header;
    try {
      header = Util.readPageHeader(in);
    } catch (IOException e) {
      throw new IllegalStateException("a page header cannot be read", e);
    }
    int start = end - in.available();
    int length = header.getCompressed_page_size();
    int rawSize = header.getUncompressed_page_size();
    if (length < 0 || length > end - start) {
      throw new IllegalStateException("a page runs past its column");
    }
    at = start + length;
    CRC32 checksum = new CRC32();
    checksum.update(bytes, start, length);
    if (header.isSetCrc() && header.getCrc() != (int) checksum.getValue()) {
      throw new IllegalStateException("a page fails its checksum");
    }
    // The checksum does not cover the header.
    if (Zstd.getFrameContentSize(bytes, start, length) != rawSize) {
      throw new IllegalStateException("a page is not of the size that its header gives");
    }
    Workspace workspace = Workspace.current();
    workspace.page.clear();
    byte[] raw = workspace.page.roomFor(rawSize + PageInput.PADDING);
    return new Page(header, new PageInput(raw, workspace.decompress(bytes, start, length, raw)));
  }
}

package dev.scrapelake.query;

import dev.scrapelake.ByteSource;
import dev.scrapelake.parquet.Footer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** A file's footer, with what its sums leave out: where each column chunk lies, and its bounds. */
public record Outline(Footer footer, List<ColumnMetaData> chunks) {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int TRAILER_BYTES = 8;

  /** Takes one request, unless the footer is unusually large. */
  public static Outline read(ByteSource file) throws IOException {
    long size = file.size();
    long tailStart = Math.max(0, size - TAIL_BYTES);
    ByteSource tail = ByteSource.of(file.uri(), file.read(tailStart, size));
    ByteSource cached =
        new ByteSource() {
          @Override
          public String uri() {
            return file.uri();
          }

          @Override
          public long size() {
            return size;
          }

          @Override
          public InputStream open(long from, long to) throws IOException {
            return from < tailStart
                ? file.open(from, to)
                : tail.open(from - tailStart, to - tailStart);
          }
        };
    // First, as it refuses a damaged file.
    Footer footer = Footer.read(cached);
    long end = size - TRAILER_BYTES;
    int length = ByteBuffer.wrap(cached.read(end, size)).order(ByteOrder.LITTLE_ENDIAN).getInt();
    List<RowGroup> groups =
        Util.readFileMetaData(new ByteArrayInputStream(cached.read(end - length, end)))
            .getRow_groups();
    return new Outline(
        footer,
        groups.stream()
            .flatMap(group -> group.getColumns().stream())
            .map(ColumnChunk::getMeta_data)
            .toList());
  }

  /** The chunks of a top-level column that is not nested. */
  public List<ColumnMetaData> chunksOf(String column) {
    return chunks.stream()
        .filter(chunk -> chunk.getPath_in_schema().equals(List.of(column)))
        .toList();
  }
}

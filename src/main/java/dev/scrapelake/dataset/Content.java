package dev.scrapelake.dataset;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a file held when it was read: enough to tell an append from a new crawl, and a rename from a
 * new file.
 *
 * @param modified microseconds since 1970
 * @param head a hash of the first bytes
 * @param tail a hash of the last bytes before {@code size}
 * @param length the position at which these bytes end, once a reader has taken them to their end;
 *     else -1
 * @param checksums of stretches of the stored bytes, which show a change between head and tail
 */
public record Content(
    long size, long modified, long head, long tail, long length, List<Checksum> checksums) {
  /** A file that is followed gains one at each look, so the smallest make way. */
  private static final int MAX_CHECKSUMS = 512;

  /** The CRC-32C of the stored bytes {@code [from, to)}. */
  public record Checksum(long from, long to, long crc) {}

  public Content {
    checksums = LogJson.orEmpty(checksums);
  }

  public Content withProgress(long newLength, List<Checksum> newChecksums) {
    return new Content(size, modified, head, tail, newLength, newChecksums);
  }

  Content merge(Content later) {
    List<Checksum> all =
        Stream.concat(checksums.stream(), later.checksums.stream())
            .distinct()
            .sorted(Comparator.comparingLong(checksum -> checksum.from() - checksum.to()))
            .limit(MAX_CHECKSUMS)
            .toList();
    if (later.size == size) {
      return later.withProgress(Math.max(length, later.length), all);
    }
    return later.size > size ? later.withProgress(later.length, all) : withProgress(length, all);
  }
}

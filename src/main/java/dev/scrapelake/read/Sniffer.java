package dev.scrapelake.read;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Tells from the start of a file whether it is JSON, CSV or no feed. */
final class Sniffer {
  /** What a file is. */
  sealed interface Format {}

  record Json() implements Format {}

  /** The header is {@code [headerStart, headerEnd)}, and the rows start at {@code rows}. */
  record Csv(byte delimiter, int headerStart, int headerEnd, int rows, int titleRows)
      implements Format {}

  /** There is too little to tell. */
  record Blank() implements Format {}

  /** The reason follows the file's name and "was set aside:". */
  record NoFeed(String reason) implements Format {}

  /** No more is looked at, so that the verdict does not depend on the window's size. */
  private static final int HEAD_BYTES = Window.USUAL_BYTES - Transcoder.MIN_ROOM - 4;

  private static final int BINARY_SAMPLE = 2048;
  private static final String ARCHIVE = "an archive that is not gzip or zstd. Unpack it first";
  private static final String WORKBOOK =
      "a zip archive or a workbook. Unpack it, or save the sheet as CSV";

  /** First bytes, as ISO 8859-1. */
  private static final String[][] SIGNATURES = {
    {"\u0089PNG", "an image"},
    {"\u00FF\u00D8\u00FF", "an image"},
    {"GIF87a", "an image"},
    {"GIF89a", "an image"},
    {"%PDF-", "a PDF document"},
    {"PAR1\u0015", "a Parquet file"},
    {"SQLite format 3", "a database"},
    {"PK\u0003\u0004", WORKBOOK},
    {"\u00D0\u00CF\u0011\u00E0", WORKBOOK},
    {"\u00FD7zXZ", ARCHIVE},
    {"7z\u00BC\u00AF", ARCHIVE},
    {"BZh91AY", ARCHIVE},
  };

  private final byte[] bytes;
  private final int end;
  private final JsonTokenizer tokenizer;

  private Sniffer(Window window, Tree tree) {
    bytes = window.bytes;
    end = Math.min(window.end, HEAD_BYTES);
    tokenizer = tree.tokenizer();
  }

  /** What a file's first bytes say that it is, if it is a known kind that is no feed. */
  static @Nullable NoFeed bySignature(byte[] head) {
    String start = new String(head, StandardCharsets.ISO_8859_1);
    for (String[] signature : SIGNATURES) {
      if (start.startsWith(signature[0])) {
        return new NoFeed("it is " + signature[1]);
      }
    }
    return start.startsWith("ustar", 257) && start.charAt(99) == 0
        ? new NoFeed("it is a tar archive. Unpack it first")
        : null;
  }

  static Format sniff(Window window, Tree tree, String uri) {
    return new Sniffer(window, tree).sniff(uri, window.isLast && window.end <= HEAD_BYTES);
  }

  private Format sniff(String uri, boolean isWhole) {
    int text = Words.skipMark(bytes, 0, end);
    int first = Words.skipSpace(bytes, text, end);
    if (first == end) {
      return isWhole ? new Blank() : new Json();
    } else if (startsAsJson(first) || hasJsonLines(first) || hasObjectsInARow(first)) {
      return new Json();
    } else if (isWhole && end < Integer.BYTES && bytes[0] < '0') {
      // Perhaps the start of a byte order mark or of an archive.
      return new Blank();
    }
    NoFeed binary = asBinary();
    return binary != null ? binary : new CsvSniffer(bytes, text, end, isWhole).sniff(uri);
  }

  private boolean startsAsJson(int first) {
    int start = bytes[first] == 0x1E ? first + 1 : first;
    int at = start;
    while (at < end && (bytes[at] == '[' || Words.isSpace(bytes[at]))) {
      at++;
    }
    if (at == end) {
      return true;
    } else if (bytes[at] == '{') {
      int next = Words.skipSpace(bytes, at + 1, end);
      return bytes[start] == '['
          || next == end
          || bytes[next] == '"'
          || bytes[next] == '\''
          || bytes[next] == '}';
    }
    return bytes[start] == '['
        && (bytes[at] == ']'
            || tokenizer.read(bytes, start, end) != JsonTokenizer.Result.MALFORMED);
  }

  /** Whether the file starts with damage, but much of it or its last line is JSON objects. */
  private boolean hasJsonLines(int first) {
    if (Words.find(bytes, first, end, '{') == end) {
      return false;
    }
    int covered = 0;
    boolean endsWithObject = false;
    for (int line = first; line < end; ) {
      int start = line;
      while (start < end - 1 && (bytes[start] == '[' || bytes[start] == 0)) {
        start++;
      }
      int stop = start;
      if (start + 2 < end && bytes[start] == '{' && startsAsJson(start)) {
        JsonTokenizer.Result result = tokenizer.read(bytes, start, end);
        stop = tokenizer.stoppedAt();
        endsWithObject =
            result.isWellFormed() ? endsRecord(stop) : result == JsonTokenizer.Result.CUT_OFF;
        covered += endsWithObject ? stop - line : 0;
      } else {
        endsWithObject &= bytes[start] == ']' || bytes[start] == '[';
      }
      line = Words.skipSpace(bytes, Words.findLineEnd(bytes, stop, end), end);
    }
    return (endsWithObject && covered > 0) || covered > (end - first) / 2;
  }

  /** Whether the first line is a JSON array that has lost its start. No header looks so. */
  private boolean hasObjectsInARow(int first) {
    int lineEnd = Words.findLineEnd(bytes, first, end);
    if (bytes[first] == '<' || Words.find(bytes, first, lineEnd, '{') == lineEnd) {
      return false;
    }
    String line = new String(bytes, first, lineEnd - first, StandardCharsets.ISO_8859_1);
    return !line.contains("\"\":") && (line.contains("},{\"") || line.contains("}, {\""));
  }

  private boolean endsRecord(int after) {
    int at = after < end && bytes[after] == ',' ? after + 1 : after;
    return at == end || Words.isSpace(bytes[at]) || bytes[at] == ']' || bytes[at] == '{';
  }

  private @Nullable NoFeed asBinary() {
    int sample = Math.min(end, BINARY_SAMPLE);
    int controls = 0;
    int zeros = 0;
    for (int at = 0; at < sample; at++) {
      byte character = bytes[at];
      if (character >= 0 && character < ' ' && !Words.isSpace(character) && character != 0x1A) {
        // A run of zeros counts once: a crash leaves one in a real feed.
        boolean inRun = character == 0 && at > 0 && bytes[at - 1] == 0;
        controls += inRun ? 0 : 1;
        zeros += character == 0 && !inRun ? 1 : 0;
      }
    }
    if (zeros > sample / 5 && zeros > 0.9 * controls) {
      return new NoFeed("it has zero bytes. If it is UTF-16, pass --encoding UTF-16");
    }
    boolean zeroInFirstLine = Words.find(bytes, 0, sample, 0) < Words.findLineEnd(bytes, 0, sample);
    return zeroInFirstLine || controls > 2 + sample / 25 ? new NoFeed("it is not text") : null;
  }
}

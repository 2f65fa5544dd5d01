package dev.scrapelake.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

final class CsvFeedWriter implements FeedWriter {
  private final List<String> columns;
  private final OutputStream out;
  private final StringBuilder line = new StringBuilder();

  CsvFeedWriter(FeedFormat.Csv format, OutputStream out) throws IOException {
    this.columns = format.columns();
    this.out = out;
    out.write((String.join(",", columns) + "\n").getBytes(UTF_8));
  }

  @Override
  public void write(Map<String, Object> record) throws IOException {
    write(record, columns);
  }

  @Override
  public void writeCutOff(Map<String, Object> record) throws IOException {
    write(record, columns.subList(0, columns.size() / 2));
  }

  private void write(Map<String, Object> record, List<String> keys) throws IOException {
    line.setLength(0);
    for (String key : keys) {
      Object value = record.getOrDefault(key, "");
      // Scrapy joins a list's elements into one cell.
      String cell =
          value instanceof List<?> list
              ? list.stream().map(Object::toString).collect(Collectors.joining(","))
              : value.toString();
      if (cell.contains(",") || cell.contains("\"") || cell.contains("\n")) {
        line.append('"').append(cell.replace("\"", "\"\"")).append('"');
      } else {
        line.append(cell);
      }
      line.append(',');
    }
    line.setCharAt(line.length() - 1, '\n');
    out.write(line.toString().getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}

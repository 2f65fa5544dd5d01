package dev.scrapelake.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.scrapelake.bench.Shape.Packing;
import dev.scrapelake.demo.Crawl;
import dev.scrapelake.demo.FeedFormat;
import dev.scrapelake.demo.Totals;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.commons.io.file.PathUtils;

/** Generated files of one shape, size and seed, with their schema and their true totals. */
record Feed(Shape shape, Path home, Schema schema, Totals totals) {
  /** Enough files to keep every core of a reader busy that cannot split one. */
  private static final int FILES = 16;

  private static final int ROWS_IN_A_TINY_FILE = 10;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Generates the input under {@code folder}, unless an earlier run has left it there. */
  static Feed of(Shape shape, long rows, long seed, Path folder) throws IOException {
    Path home = folder.resolve(shape.name() + "-" + rows + "-" + seed);
    Path totals = home.resolve("totals.json");
    Feed input = new Feed(shape, home, schema(shape), Totals.NONE);
    // The totals are written last: without them the files may be incomplete.
    if (!Files.exists(totals)) {
      delete(home);
      Files.createDirectories(input.files());
      Crawl crawl =
          new Crawl(seed, rows, Long.MAX_VALUE, shape.days(), shape.style(), shape.content());
      JSON.writeValue(totals.toFile(), input.generate(crawl));
      // Else the first contender would run while the kernel writes the input back.
      new ProcessBuilder("sync").start().onExit().join();
    }
    Files.writeString(input.schemaFile(), input.schema.toString());
    return new Feed(shape, home, input.schema, JSON.readValue(totals.toFile(), Totals.class));
  }

  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      PathUtils.deleteDirectory(folder);
    }
  }

  Path files() {
    return home.resolve("files");
  }

  Path schemaFile() {
    return home.resolve("schema.avsc");
  }

  /**
   * Where lines that share an ingest of this input keep it. One from an earlier build is never
   * used.
   */
  Path dataset() {
    return home.resolve("dataset-" + ProcessHandle.current().pid());
  }

  /** Otherwise the first contender would be the only one to wait for the disk. */
  void loadIntoPageCache() throws IOException {
    for (Path file : list()) {
      Files.copy(file, OutputStream.nullOutputStream());
    }
  }

  List<Path> list() throws IOException {
    try (Stream<Path> files = Files.list(files())) {
      return files.sorted().toList();
    }
  }

  private static Schema schema(Shape shape) throws IOException {
    JsonNode product =
        JSON.readTree(Path.of(System.getProperty("project", ""), "schemas/product.avsc").toFile());
    for (Map.Entry<String, String> column : shape.columns().entrySet()) {
      ObjectNode field = product.withArrayProperty("fields").addObject();
      field.put("name", column.getKey()).putNull("default");
      field.putArray("type").add("null").add(JSON.readTree(column.getValue()));
    }
    return new Schema.Parser().parse(product.toString());
  }

  private Totals generate(Crawl crawl) throws IOException {
    int parts =
        (int)
            (shape.packing() == Packing.TINY_FILES
                ? Math.max(1, crawl.records() / ROWS_IN_A_TINY_FILE)
                : Math.min(FILES, crawl.records()));
    Totals sum =
        IntStream.range(0, parts)
            .parallel()
            .mapToObj(part -> write(crawl, part, parts))
            .reduce(Totals.NONE, Totals::plus);
    if (shape.packing() == Packing.ONE_FILE || shape.packing() == Packing.ARRAY) {
      for (int part = 1; part < parts; part++) {
        try (OutputStream first =
            new BufferedOutputStream(
                Files.newOutputStream(file(0), StandardOpenOption.APPEND), BUFFER_BYTES)) {
          Files.copy(file(part), first);
        }
        Files.delete(file(part));
      }
    }
    return sum;
  }

  private Totals write(Crawl crawl, int part, int parts) {
    FeedFormat format =
        switch (shape.packing()) {
          case CSV ->
              new FeedFormat.Csv(schema.getFields().stream().map(Schema.Field::name).toList());
          case ARRAY -> new FeedFormat.Json(",\n", part == parts - 1 ? "\n]\n" : ",\n");
          default -> FeedFormat.JSON_LINES;
        };
    try (OutputStream file = Files.newOutputStream(file(part))) {
      if (shape.packing() == Packing.ARRAY && part == 0) {
        file.write("[\n".getBytes(UTF_8));
      }
      OutputStream packed = shape.packing() == Packing.GZIP ? new QuickGzip(file) : file;
      return crawl.write(part, parts, format, new BufferedOutputStream(packed, BUFFER_BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(int part) {
    return files()
        .resolve(String.format(Locale.ROOT, "feed-%05d.%s", part, shape.packing().extension));
  }

  /** At the default level, packing the input would take longer than all the runs that read it. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}

package dev.scrapelake.bench;

import dev.scrapelake.bench.Contender.Check;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * One comparison of the benchmark.
 *
 * @param largeRows its rows at the large size
 */
record Line(String name, Shape shape, long largeRows, Setup setup) {
  /** Readies what the contenders need, untimed, and returns them, ours first. */
  interface Setup {
    List<Contender> contenders(Feed input, Arena arena) throws Exception;
  }

  /** About 3 GB of clean rows. */
  private static final long HALF = Shape.CLEAN.largeRows() / 2;

  private static final long TENTH = Shape.CLEAN.largeRows() / 10;

  /** Lines that read the same input are neighbours, so that it need not be kept for long. */
  static final List<Line> ALL = all();

  private static List<Line> all() {
    List<Line> lines = new ArrayList<>();
    long whole = Shape.CLEAN.largeRows();
    lines.add(clean("clean", whole, Line::againstBoth));
    lines.add(clean("memory-1g", whole, alone("1g")));
    lines.add(clean("memory-512m", whole, alone("512m")));
    lines.add(clean("memory-tenth-1g", TENTH, alone("1g")));
    lines.add(clean("memory-tenth-512m", TENTH, alone("512m")));
    lines.add(clean("compact", TENTH, Line::compact));
    lines.add(clean("long-log", 10_000, Line::longLog));
    Shape.ALL.stream()
        .filter(shape -> !shape.equals(Shape.CLEAN))
        .forEach(
            shape ->
                lines.add(new Line(shape.name(), shape, shape.largeRows(), Line::againstDuckDb)));
    lines.add(clean("kafka", HALF, Line::kafka));
    lines.add(clean("s3", HALF, Line::s3));
    lines.add(clean("infer", HALF, Line::infer));
    lines.add(clean("verify", HALF, Line::verify));
    lines.add(clean("verify-deep", HALF, Line::verifyDeep));
    lines.add(clean("export", HALF, Line::export));
    lines.add(clean("inspect", HALF, Line::inspect));
    lines.add(clean("query", HALF, Line::query));
    return List.copyOf(lines);
  }

  private static Line clean(String name, long largeRows, Setup setup) {
    return new Line(name, Shape.CLEAN, largeRows, setup);
  }

  /** The line's rows at a size that is given in rows. */
  long rows(long asked) {
    return name.contains("tenth") ? Math.max(1, asked / 10) : shape.rows(asked);
  }

  private static Contender ingest(Feed input, Arena arena) {
    return ingest(
        input,
        arena,
        input.files(),
        arena.output(),
        printed -> Checks.dataAndRejects(input, arena.output()));
  }

  private static Contender ingest(Feed input, Arena arena, Object from, Object to, Check check) {
    return arena.ours(
        check, "ingest", "--input", from, "--output", to, "--schema", input.schemaFile());
  }

  private static Check wroteData(Feed input, Arena arena) {
    return printed -> Checks.peerData(input, arena.output());
  }

  private static List<Contender> againstDuckDb(Feed input, Arena arena) {
    return List.of(
        ingest(input, arena),
        arena.duckDb(wroteData(input, arena), Sql.ingest(input, arena.output())));
  }

  private static List<Contender> againstBoth(Feed input, Arena arena) {
    List<Contender> contenders = new ArrayList<>(againstDuckDb(input, arena));
    contenders.add(
        arena.stockJob(wroteData(input, arena), input.files(), arena.output(), input.schemaFile()));
    return contenders;
  }

  private static Setup alone(String heap) {
    return (input, arena) -> List.of(Arena.withHeap(ingest(input, arena), heap));
  }

  private static List<Contender> kafka(Feed input, Arena arena) throws IOException {
    String topic = arena.closeLater(new Topic(input)).address();
    Check check = wroteData(input, arena);
    return List.of(
        ingest(input, arena, topic, arena.output(), check),
        arena.stockJob(check, topic, arena.output(), input.schemaFile()));
  }

  private static List<Contender> s3(Feed input, Arena arena) throws IOException {
    ObjectStore store = arena.closeLater(new ObjectStore(arena.folder()));
    Check check = printed -> Checks.data(input, store.downloadDataset(arena.output()));
    return Stream.of(
            ingest(input, arena, input.files(), store.dataset(), check),
            arena.stockJob(check, input.files(), store.dataset(), input.schemaFile()))
        .map(
            contender ->
                contender.with("AWS_ENDPOINT_URL", store.endpoint()).after(store::deleteDataset))
        .toList();
  }

  private static List<Contender> compact(Feed input, Arena arena) throws Exception {
    Path small = arena.folder().resolve("small-files");
    ingestUntimed(input, arena, small);
    AgedDatasets.splitFiles(small, AgedDatasets.SMALL_FILES);
    Check check = printed -> Checks.merged(input, arena.output());
    return List.of(
        arena
            .ours(check, "compact", arena.output())
            .after(() -> AgedDatasets.copy(small, arena.output())),
        arena.duckDb(check, Sql.write("FROM " + Sql.data(small), arena.output())));
  }

  private static List<Contender> longLog(Feed input, Arena arena) throws Exception {
    Path aged = arena.folder().resolve("long-log");
    AgedDatasets.createLongLog(input, aged, AgedDatasets.COMMITS);
    return List.of(
        ingest(input, arena).after(() -> AgedDatasets.copy(aged, arena.output())),
        ingest(input, arena).named("an empty log"));
  }

  private static List<Contender> infer(Feed input, Arena arena) {
    Check check =
        Checks.prints(input.schema().getFields().stream().map(Schema.Field::name).toList());
    return List.of(
        arena.ours(check, "infer", "--input", input.files()),
        arena.duckDb(check, "DESCRIBE FROM read_json(" + Sql.inputFiles(input) + ")"));
  }

  private static List<Contender> verify(Feed input, Arena arena) throws Exception {
    Path dataset = dataset(input, arena);
    return List.of(
        arena.ours(printsRows(input), "verify", dataset),
        arena.duckDb(
            printsRows(input),
            "SELECT sum(num_rows) FROM parquet_file_metadata(" + Sql.dataFiles(dataset) + ")"));
  }

  private static List<Contender> verifyDeep(Feed input, Arena arena) throws Exception {
    Path dataset = dataset(input, arena);
    return List.of(
        arena.ours(printsRows(input), "verify", dataset, "--deep"),
        arena.duckDb(
            printsRows(input),
            "SELECT count(*), bit_xor(hash(COLUMNS(*))) FROM " + Sql.data(dataset)));
  }

  private static List<Contender> export(Feed input, Arena arena) throws Exception {
    Path dataset = dataset(input, arena);
    Path file = arena.output().resolve("products.csv");
    Check check = printed -> Checks.csv(input, file);
    return List.of(
        arena.ours(check, "export", dataset, "--to", file),
        arena.duckDb(check, "COPY (FROM " + Sql.data(dataset) + ") TO " + Sql.text(file)));
  }

  private static List<Contender> inspect(Feed input, Arena arena) throws Exception {
    Path dataset = dataset(input, arena);
    String fillRates =
        "SELECT scrape_date, count(*), count(COLUMNS(*)) FROM %s GROUP BY ROLLUP (scrape_date)";
    return List.of(
        arena.ours(printsRows(input), "inspect", dataset),
        arena.duckDb(printsRows(input), fillRates.formatted(Sql.data(dataset))));
  }

  private static List<Contender> query(Feed input, Arena arena) throws Exception {
    Path dataset = dataset(input, arena);
    String byShop =
        "SELECT source, count(*), sum(price), count(DISTINCT category) FROM %s GROUP BY ROLLUP (source)";
    Check check =
        Checks.prints(
            List.of(input.totals().rows(), BigDecimal.valueOf(input.totals().cents(), 2)));
    return List.of(
        arena.ours(check, "query", dataset, byShop.formatted("data")),
        arena.duckDb(check, byShop.formatted(Sql.data(dataset))));
  }

  private static void ingestUntimed(Feed input, Arena arena, Path dataset)
      throws IOException, InterruptedException {
    Timing.of(ingest(input, arena, input.files(), dataset, printed -> 0), arena.folder());
  }

  private static Check printsRows(Feed input) {
    return Checks.prints(List.of(input.totals().rows()));
  }

  /** The input as we ingest it, made once for all the lines that only read it. */
  private static Path dataset(Feed input, Arena arena) throws IOException, InterruptedException {
    if (!Files.exists(input.dataset())) {
      Path made = arena.folder().resolve("dataset");
      ingestUntimed(input, arena, made);
      Files.move(made, input.dataset());
    }
    return input.dataset();
  }
}

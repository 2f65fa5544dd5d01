package dev.scrapelake.infer;

import dev.scrapelake.UserError;
import dev.scrapelake.normalize.ReadOptions;
import dev.scrapelake.read.RecordReader;
import dev.scrapelake.read.Tree;
import dev.scrapelake.schema.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Drafts the schema that a person would have written for a feed. */
public final class Inference {
  /** Keys whose value tells which site a record is from, the surest first. */
  private static final List<String> SOURCE_KEYS =
      List.of(
          "source",
          "sourcename",
          "shop",
          "shopname",
          "store",
          "storename",
          "site",
          "sitename",
          "retailer",
          "spider",
          "domain",
          "website",
          "marketplace",
          "market",
          "locale",
          "country");

  /** A key with more values than this names something else, such as a page. */
  private static final int MAX_SOURCES = 100;

  private final Shape root = new Shape();
  private final Shape.Survey survey = new Shape.Survey();
  private final Set<String> sources = new HashSet<>();
  private final Map<String, Integer> sourceRanks = new HashMap<>();
  private int sourceRank = -1;

  private Inference() {}

  /**
   * Reads all of a small input and a spread of a large one.
   *
   * @param partitionBy the dataset's folder levels, whose names and types the columns must suit
   * @throws UserError if there is no record to learn from
   */
  public static Inferred infer(Sample sample, ReadOptions options, List<String> partitionBy)
      throws IOException {
    Inference inference = new Inference();
    try (RecordReader reader = new RecordReader(options.charset())) {
      Spread spread = new Spread(reader, inference::observe);
      spread.read(sample);
      if (spread.records == 0 || inference.root.children.isEmpty()) {
        throw nothingToInferFrom(spread);
      }
    }
    boolean bySource = inference.sourceRank >= 0 && inference.sources.size() <= MAX_SOURCES;
    return new SchemaDraft(partitionBy, bySource ? SOURCE_KEYS.get(inference.sourceRank) : null)
        .of(inference.root);
  }

  private static UserError nothingToInferFrom(Spread spread) {
    List<String> causes = new ArrayList<>(spread.notes);
    if (spread.damage != null) {
      causes.add(0, spread.damage);
    }
    return new UserError(
        "There is no record to infer a schema from. "
            + (causes.isEmpty()
                ? "Give --input some JSON or CSV with at least one value, or pass --schema."
                : String.join(" ", causes)));
  }

  private void observe(Tree record, List<String> header) {
    root.declare(header, survey);
    survey.source = sourceOf(record);
    root.observe(record, Tree.ROOT, 0, survey);
  }

  /** The first record that has a key for its source decides which key that is. */
  private String sourceOf(Tree record) {
    int best = SOURCE_KEYS.size();
    int value = Tree.NONE;
    for (int at = record.first(Tree.ROOT); at < record.after(Tree.ROOT); at = record.after(at)) {
      int rank = rankOf(record.key(at).text());
      if (rank >= 0
          && rank < best
          && (sourceRank < 0 || rank == sourceRank)
          && record.isWholeText(at)) {
        best = rank;
        value = at;
      }
    }
    if (value == Tree.NONE || sources.size() > MAX_SOURCES) {
      return "";
    }
    sourceRank = best;
    String source = record.text(value);
    sources.add(source);
    return source;
  }

  private int rankOf(String key) {
    if (sourceRanks.size() > 10_000) {
      sourceRanks.clear();
    }
    return sourceRanks.computeIfAbsent(key, unused -> SOURCE_KEYS.indexOf(Names.fold(key)));
  }
}

package dev.scrapelake.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scrapelake.batch.Column;
import dev.scrapelake.schema.ReadingRules;
import dev.scrapelake.schema.Type;
import java.time.ZoneId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads texts as values of one scalar type. Reusable, for one thread. */
public abstract class ValueReader {
  private final byte[][] nullValues;
  private String problem = "";

  ValueReader(ReadingRules rules) {
    nullValues =
        rules.nullValues().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /** A reader for a scalar type. {@code defaultZone} serves where text and rules name none. */
  public static ValueReader of(Type type, ReadingRules rules, ZoneId defaultZone) {
    return new PlainReader(type, rules, defaultZone);
  }

  /**
   * Reads {@code utf8[from, to)}, and adds the value to a column made by {@link Column#of}. Nothing
   * is added for a null or a misfit.
   *
   * @param utf8 valid UTF-8 with no escapes; true, false, NaN and Infinity come as their text
   * @param jsonNumber whether the text is the literal of a JSON number, and so never ambiguous
   */
  public final Outcome read(
      byte[] utf8, int from, int to, boolean jsonNumber, RecordFacts facts, Column into) {
    for (byte[] nullValue : nullValues) {
      if (Arrays.equals(nullValue, 0, nullValue.length, utf8, from, to)) {
        return Outcome.NULL;
      }
    }
    return parse(utf8, from, to, jsonNumber, facts, into);
  }

  /** Why the last misfit was one, worded to follow the text: {@code is not an amount}. */
  public final String problem() {
    return problem;
  }

  /**
   * The currency in the decimal that was last added: an ISO code, or a mark such as {@code $} that
   * several currencies share.
   */
  public @Nullable String currency() {
    return null;
  }

  abstract Outcome parse(
      byte[] utf8, int from, int to, boolean jsonNumber, RecordFacts facts, Column into);

  final Outcome misfit(String why) {
    problem = why;
    return Outcome.MISFIT;
  }
}

package dev.scrapelake.schema;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a field's text is read. Null or empty means that the schema does not say.
 *
 * @param from input keys or dotted paths, first match wins; empty for the field's own name
 * @param patterns {@link java.time.format.DateTimeFormatter} patterns, tried in order
 * @param currencyField the sibling of a decimal field that takes the currency in the price text
 */
public record ReadingRules(
    List<String> from,
    @Nullable Locale locale,
    @Nullable Character decimalSeparator,
    List<String> patterns,
    @Nullable ZoneId timezone,
    @Nullable String currencyField,
    List<String> nullValues) {

  public static final ReadingRules NONE =
      new ReadingRules(List.of(), null, null, List.of(), null, null, List.of());

  /** These rules, with {@code base} where they are silent. */
  public ReadingRules over(ReadingRules base) {
    return new ReadingRules(
        from.isEmpty() ? base.from : from,
        locale == null ? base.locale : locale,
        // A source's own locale also speaks for its separator.
        decimalSeparator == null && locale == null ? base.decimalSeparator : decimalSeparator,
        patterns.isEmpty() ? base.patterns : patterns,
        timezone == null ? base.timezone : timezone,
        currencyField == null ? base.currencyField : currencyField,
        nullValues.isEmpty() ? base.nullValues : nullValues);
  }

  /** The rules that a list or map hands down to its values. */
  ReadingRules forValues() {
    return new ReadingRules(
        List.of(), locale, decimalSeparator, patterns, timezone, null, nullValues);
  }
}

package dev.scrapelake.infer;

import dev.scrapelake.infer.Evidence.Trait;
import dev.scrapelake.infer.Evidence.Use;
import dev.scrapelake.schema.Field;
import dev.scrapelake.schema.ReadingRules;
import dev.scrapelake.schema.Type;
import dev.scrapelake.schema.Type.Primitive;
import dev.scrapelake.value.Currencies;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a column holds numbers, and of which type and notation. */
final class NumberChoice {
  /** The most that Parquet stores in 64 bits, and room for any price in any currency. */
  private static final int PRECISION = 18;

  private static final int MAX_SCALE = 8;
  private static final int SPARE_DIGITS = 2;

  private final Shape shape;
  private final Evidence all;
  private final Hints hints;

  NumberChoice(Shape shape, Hints hints) {
    this.shape = shape;
    this.hints = hints;
    all = shape.scalars();
  }

  @Nullable Field field(String name, Consumer<String> notes) {
    boolean money =
        hints.money()
            ? all.mostly(0.5, Trait.NUMBER, Trait.PRICE_IN_WORDS)
            : all.mostly(0.5, Trait.MARKED) && all.mostly(0.8, Trait.NUMBER, Trait.PRICE_IN_WORDS);
    if (!money && !isNumbers()) {
      return null;
    }
    Settled<Character> separator =
        Settled.of(
            shape,
            this::separatorOf,
            some -> !some.openSeparators.isEmpty() || !some.decimalSeparators.isEmpty());
    Evidence unsettled = separator.unsettled(shape);
    int decimals = Math.max(all.decimals, hasThreeDecimals(separator) ? 3 : 0);
    long unreadable =
        decimals > 2 || (!money && (decimals > 0 || hints.measure()))
            ? unsettled.count(Trait.OPEN_DOT) + unsettled.count(Trait.OPEN_COMMA)
            : unsettled.count(Trait.OPEN_WITHOUT_DEFAULT);
    if (unreadable > 0) {
      boolean asText = !money && unreadable * 10 > all.count(Trait.VALUE);
      notes.accept(
          "has numbers such as 1.234 or 1,234 that may have three decimals or be thousands, so "
              + (asText ? "it is text. Give it a number type and" : "they are rescued. Give it")
              + " a decimalSeparator.");
      if (asText) {
        return null;
      }
      // Rules can change later and types cannot, so leave room for either answer.
      decimals = unreadable * 2 > all.count(Trait.VALUE) ? Math.max(decimals, 3) : decimals;
    }
    Type type = typeFor(money, decimals);
    return type == null
        ? null
        : separator.field(
            name,
            type,
            mark -> new ReadingRules(List.of(), null, mark, List.of(), null, null, List.of()));
  }

  /** Text loses nothing, so a column is numbers only if little speaks against it. */
  private boolean isNumbers() {
    return all.mostly(all.has(Trait.CODE) ? 0.99 : 0.9, Trait.NUMBER)
        && !all.has(Trait.PADDED)
        && !all.mostly(0.5, Trait.DOUBTFUL);
  }

  private @Nullable Type typeFor(boolean money, int decimals) {
    boolean cents =
        !hints.measure() && decimals <= 2 && all.mostly(0.9, Trait.TWO_DECIMALS_IN_TEXT);
    if (money || cents) {
      int scale = Math.min(Math.max(decimals, 2), MAX_SCALE);
      // One absurd value is rescued, and is no reason for a wide column.
      int needed = all.wholeDigits + SPARE_DIGITS + scale;
      boolean wide = needed > PRECISION && needed <= Type.Decimal.MAX_PRECISION;
      return new Type.Decimal(wide ? Type.Decimal.MAX_PRECISION : PRECISION, scale);
    } else if (decimals > 0 || hints.measure()) {
      return Primitive.DOUBLE;
    }
    return all.wholeDigits <= PRECISION ? Primitive.LONG : null;
  }

  private boolean hasThreeDecimals(Settled<Character> separator) {
    for (Map.Entry<String, Evidence> source : shape.bySource.entrySet()) {
      Character rule = separator.forSource(source.getKey());
      for (Use open : source.getValue().openSeparators) {
        if (rule == null
            ? Currencies.hasThreeDecimals(open.currency())
            : rule == open.separator()) {
          return true;
        }
      }
    }
    return false;
  }

  private Optional<Character> separatorOf(Evidence some) {
    Set<Character> shown =
        some.decimalSeparators.stream().map(Use::separator).collect(Collectors.toSet());
    if (shown.size() == 1) {
      // Dollars with a point say nothing of how euros are written.
      char separator = shown.iterator().next();
      Stream<String> currencies =
          Stream.concat(some.currencies.stream(), some.openSeparators.stream().map(Use::currency));
      boolean everyCurrency =
          some.currenciesInUse().size() <= 1
              || currencies.allMatch(
                  currency -> some.decimalSeparators.contains(new Use(currency, separator)));
      return everyCurrency ? Optional.of(separator) : Optional.empty();
    } else if (!shown.isEmpty()
        || some.has(Trait.OPEN_DOT) == some.has(Trait.OPEN_COMMA)
        || some.currencies.size() > 1
        || some.openSeparators.size() > 1) {
      return Optional.empty();
    }
    boolean dots = some.has(Trait.OPEN_DOT);
    // Whoever writes 950 beside 12.500 groups thousands: a machine would drop or pad the zeros.
    if (some.has(Trait.SMALL_WHOLE)
        && some.has(Trait.OPEN_ENDING_IN_ZERO)
        && some.currenciesInUse().stream().noneMatch(Currencies::hasThreeDecimals)) {
      return Optional.of(dots ? ',' : '.');
    }
    return Optional.empty();
  }
}

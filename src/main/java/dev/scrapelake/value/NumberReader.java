package dev.scrapelake.value;

import dev.scrapelake.batch.Column;
import dev.scrapelake.schema.ReadingRules;
import dev.scrapelake.value.CurrencyMark.Notation;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What all number columns share: finding the amount, and settling its separator and currency. */
abstract sealed class NumberReader extends ValueReader
    permits DecimalReader, IntegerReader, FloatReader {
  static final String TOO_LARGE = "is too large for ";

  private final AmountParser amount = new AmountParser();
  private final boolean atMostTwoDecimals;
  private final boolean recordHasCurrency;
  private final @Nullable Locale locale;
  private int decimalSeparator;
  private int groupSeparator;
  private @Nullable CurrencyMark localCurrency;
  private boolean localeLoaded;
  private @Nullable CurrencyMark currency;

  NumberReader(boolean atMostTwoDecimals, ReadingRules rules) {
    super(rules);
    this.atMostTwoDecimals = atMostTwoDecimals;
    recordHasCurrency = rules.currencyField() != null;
    locale = rules.locale();
    Character separator = rules.decimalSeparator();
    if (separator != null) {
      decimalSeparator = separator;
      groupSeparator = separator == '.' ? ',' : '.';
    }
  }

  /** Adds the number to the column. With {@link #saysMore} the text is rescued too. */
  abstract Outcome add(Numeral number, boolean saysMore, Column into);

  /** Deals with a text in which there is no amount. */
  Outcome addOther(Text text, String problem, Column into) {
    return NullWords.include(text) ? Outcome.NULL : misfit(problem);
  }

  @Override
  public final @Nullable String currency() {
    return currency == null ? null : currency.name();
  }

  @Override
  final Outcome parse(
      byte[] utf8, int from, int to, boolean jsonNumber, RecordFacts facts, Column into) {
    currency = null;
    String problem = amount.parse(utf8, from, to);
    if (problem != null) {
      return addOther(amount.text, problem, into);
    }
    if (amount.currency != null || (amount.figure.open != 0 && !jsonNumber)) {
      Outcome settled = settle(facts);
      if (settled != Outcome.EXACT) {
        return settled;
      }
    }
    return add(amount.figure.value, saysMore(amount), into);
  }

  /** Whether the text says something that the number does not: a unit, or a code's zeros. */
  boolean saysMore(AmountParser written) {
    return written.hasWords || written.figure.padded;
  }

  private Outcome settle(RecordFacts facts) {
    loadLocale();
    Figure figure = amount.figure;
    if (figure.open != 0 && figure.open == groupSeparator) {
      figure.closeAsThousands();
    }
    boolean open = figure.open != 0 && figure.open != decimalSeparator;
    CurrencyMark mark = amount.currency;
    boolean vague = mark == null || mark.codes().size() > 1;
    boolean localeWouldDecide =
        mark != null && !mark.narrowedBy(localCurrency).name().equals(mark.name());
    if (recordHasCurrency && !facts.known() && vague && (open || localeWouldDecide)) {
      return Outcome.NEEDS_RECORD;
    }
    CurrencyMark stated = vague ? Currencies.named(facts.currency()) : null;
    if (mark != null) {
      currency = mark.narrowedBy(stated).narrowedBy(localCurrency);
    }
    if (!open || isDecimalPoint(figure.open, currency == null ? stated : currency)) {
      return Outcome.EXACT;
    }
    if (atMostTwoDecimals && !amount.hasMagnitude && marksThousands(figure.open, stated)) {
      figure.closeAsThousands();
      return Outcome.EXACT;
    }
    currency = null;
    return misfit("may have three decimals or be thousands, which decimalSeparator would settle");
  }

  private static boolean isDecimalPoint(int separator, @Nullable CurrencyMark mark) {
    return mark != null
        && (mark.notation() == Notation.THREE_AFTER_COMMA
            || (mark.notation() == Notation.THREE_AFTER_POINT && separator == '.'));
  }

  private boolean marksThousands(int separator, @Nullable CurrencyMark stated) {
    CurrencyMark mark = currency == null ? stated : currency;
    return switch (mark == null ? Notation.DECIMAL_POINT : mark.notation()) {
      case WHOLE -> true;
      // 1,459 $ is how Quebec writes the price of fuel.
      case DECIMAL_POINT ->
          separator == ','
              && !(currency != null && amount.currencyTrails && currency.name().equals("$"));
      // With no mark in the text, 1.859 is a machine's number whatever the currency.
      case DECIMAL_COMMA -> separator == '.' && currency != null;
      case THREE_AFTER_POINT, THREE_AFTER_COMMA, UNKNOWN -> false;
    };
  }

  private void loadLocale() {
    if (localeLoaded || locale == null) {
      return;
    }
    localeLoaded = true;
    localCurrency = Currencies.of(locale);
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    if (decimalSeparator == 0
        && symbols.getDecimalSeparator() == symbols.getMonetaryDecimalSeparator()) {
      decimalSeparator = symbols.getDecimalSeparator();
      groupSeparator = symbols.getMonetaryGroupingSeparator();
    }
  }
}

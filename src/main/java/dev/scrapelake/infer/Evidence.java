package dev.scrapelake.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scrapelake.read.Tree;
import dev.scrapelake.value.Clues;
import dev.scrapelake.value.Currencies;
import dev.scrapelake.value.DateOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How the scalars of one column are written. */
@SuppressWarnings("EnumOrdinal") // The ordinals only index the counts, and are never stored.
final class Evidence {
  /** What can be counted of a value. */
  enum Trait {
    /** Anything but a null word. */
    VALUE,
    TRUE_OR_FALSE,
    BOOLEAN_WORD,
    ZERO_OR_ONE,
    /** A number and nothing else, but for a currency. */
    NUMBER,
    PRICE_IN_WORDS,
    /** Has a sign or code that can only be a currency. */
    MARKED,

    TWO_DECIMALS_IN_TEXT,
    SMALL_WHOLE,
    /** A number that may be a code: {@code 4K}, {@code 12e3}, {@code RM101}. */
    DOUBTFUL,
    /** A number that would not come back as it was: {@code 0071}, {@code +4930123456}. */
    PADDED,
    /** No number, but with digits in it. */
    CODE,
    OPEN_DOT,
    OPEN_COMMA,
    OPEN_ENDING_IN_ZERO,
    OPEN_WITHOUT_DEFAULT,
    TIME,
    TIME_OF_DAY,
    RELATIVE,
    /** A number that is an epoch or a compact date. */
    TIME_AS_NUMBER,
    DAY_FIRST,
    MONTH_FIRST,
    NEEDS_ORDER
  }

  /** A currency, or "" for none, and a separator that was seen with it. */
  record Use(String currency, char separator) {}

  private static final int MAX_CLUE_BYTES = 250;
  private static final int MAX_SPELLINGS = 12;

  int wholeDigits;
  int decimals;
  final Set<String> currencies = new TreeSet<>();
  final Set<Use> decimalSeparators = new HashSet<>();
  final Set<Use> openSeparators = new HashSet<>();

  /** The first few distinct short values. */
  final Set<String> spellings = new HashSet<>();

  private final long[] counts = new long[Trait.values().length];
  private final BitSet firstNumbers = new BitSet();
  private final BitSet lastNumbers = new BitSet();

  long count(Trait trait) {
    return counts[trait.ordinal()];
  }

  boolean has(Trait trait) {
    return count(trait) > 0;
  }

  /** Whether at least a share of the values have one of these traits. */
  boolean mostly(double share, Trait... traits) {
    long sum = Arrays.stream(traits).mapToLong(this::count).sum();
    return sum > 0 && sum >= share * count(Trait.VALUE);
  }

  /** The currencies of the amounts with a separator, by their marks or their records' word. */
  Set<String> currenciesInUse() {
    Set<String> all = new HashSet<>(currencies);
    decimalSeparators.forEach(use -> all.add(use.currency()));
    openSeparators.forEach(use -> all.add(use.currency()));
    all.remove("");
    return all;
  }

  /** Whether dates such as {@code 14/07/26} have a year last: days vary more than years do. */
  boolean shortYearsComeLast() {
    return firstNumbers.cardinality() > 2 * lastNumbers.cardinality();
  }

  /** {@code stated} is the currency that the record gives beside the value, or "". */
  void observe(Tree tree, int scalar, String stated, Clues clues) {
    if (tree.to(scalar) - tree.from(scalar) > MAX_CLUE_BYTES
        || tree.hasHalfCharacter(scalar)
        || isPlainlyText()) {
      add(Trait.VALUE, true);
      return;
    }
    byte[] utf8 = Arrays.copyOfRange(tree.bytes(scalar), tree.from(scalar), tree.to(scalar));
    boolean digits = hasDigit(utf8);
    if (isErrorCell(utf8) || (!digits && clues.isNull(utf8))) {
      return;
    }
    add(Trait.VALUE, true);
    if (spellings.size() < MAX_SPELLINGS) {
      spellings.add(new String(utf8, UTF_8));
    }
    Clues.Amount amount = digits ? clues.amount(utf8) : null;
    if (amount != null
        && (!amount.hasWords() || amount.currency() != null || amount.decimals() == 2)) {
      observeAmount(amount, utf8, !tree.isNumber(scalar), stated, clues);
    } else if (digits) {
      add(Trait.CODE, true);
    } else if (tree.kind(scalar) == Tree.Kind.NOT_FINITE) {
      add(Trait.NUMBER, true);
      decimals = Math.max(decimals, 1);
    } else if (clues.isBoolean(utf8)) {
      String word = new String(utf8, UTF_8).strip();
      add(
          word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")
              ? Trait.TRUE_OR_FALSE
              : Trait.BOOLEAN_WORD,
          true);
    }
    if (digits
        ? amount == null || amount.hasWords() || amount.wholeDigits() >= 8
        : has(Trait.TIME)) {
      observeTime(clues.time(utf8), utf8);
    }
  }

  void addAll(Evidence other) {
    Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    decimals = Math.max(decimals, other.decimals);
    currencies.addAll(other.currencies);
    decimalSeparators.addAll(other.decimalSeparators);
    openSeparators.addAll(other.openSeparators);
    spellings.addAll(other.spellings);
    firstNumbers.or(other.firstNumbers);
    lastNumbers.or(other.lastNumbers);
  }

  /** Most columns are text, and a long run of values that are nothing else ends the search. */
  private boolean isPlainlyText() {
    long typed =
        count(Trait.NUMBER)
            + count(Trait.PRICE_IN_WORDS)
            + count(Trait.TIME)
            + count(Trait.TRUE_OR_FALSE)
            + count(Trait.BOOLEAN_WORD);
    return count(Trait.VALUE) > 2000 + 20 * typed;
  }

  private void observeAmount(
      Clues.Amount amount, byte[] utf8, boolean text, String stated, Clues clues) {
    boolean open = text && amount.open() != 0;
    int places = amount.open() != 0 && !text ? 3 : amount.neededDecimals();
    String currency = amount.currency() == null ? "" : amount.currency();
    boolean marked =
        !currency.isEmpty() && (amount.decimals() == 2 || open || isUnmistakable(utf8, currency));
    wholeDigits = Math.max(wholeDigits, amount.wholeDigits());
    decimals = Math.max(decimals, places);
    add(amount.hasWords() ? Trait.PRICE_IN_WORDS : Trait.NUMBER, true);
    add(Trait.MARKED, marked && !amount.hasWords());

    add(Trait.TWO_DECIMALS_IN_TEXT, text && amount.decimals() == 2);
    add(Trait.SMALL_WHOLE, text && !open && amount.decimals() == 0 && amount.wholeDigits() <= 3);
    add(Trait.ZERO_OR_ONE, utf8.length == 1 && utf8[0] <= '1');
    add(
        Trait.DOUBTFUL,
        text && (currency.isEmpty() ? amount.hasSuffix() && amount.separator() == 0 : !marked));
    add(Trait.PADDED, amount.hasLeadingZero() || (utf8[0] == '+' && amount.wholeDigits() > 6));
    if (!currency.isEmpty()) {
      currencies.add(currency);
    }
    String meant =
        stated.isEmpty() || (!currency.isEmpty() && Currencies.contradicts(currency, stated))
            ? currency
            : stated;
    if (open) {
      add(amount.open() == '.' ? Trait.OPEN_DOT : Trait.OPEN_COMMA, true);
      add(Trait.OPEN_ENDING_IN_ZERO, lastDigit(utf8) == '0');
      add(Trait.OPEN_WITHOUT_DEFAULT, !clues.fitsTwoDecimals(utf8));
      openSeparators.add(new Use(meant, amount.open()));
    } else if (text && amount.separator() != 0) {
      decimalSeparators.add(new Use(currency, amount.separator()));
      decimalSeparators.add(new Use(meant, amount.separator()));
    }
  }

  private void observeTime(Clues.@Nullable Time time, byte[] utf8) {
    if (time == null) {
      return;
    }
    add(time.isNumber() ? Trait.TIME_AS_NUMBER : Trait.TIME, true);
    add(Trait.TIME_OF_DAY, time.hasTimeOfDay());
    add(Trait.RELATIVE, time.isRelative());
    add(Trait.NEEDS_ORDER, time.needsOrder());
    add(Trait.MONTH_FIRST, time.shownOrder() == DateOrder.MONTH_FIRST);
    if (time.shownOrder() == DateOrder.DAY_FIRST && time.needsOrder()) {
      // 26/07/14 has its year first or last.
      String[] numbers = new String(utf8, UTF_8).strip().split("[-./ ,]+", 4);
      if (numbers.length > 2 && numbers[0].matches("\\d\\d") && numbers[2].matches("\\d\\d")) {
        firstNumbers.set(Integer.parseInt(numbers[0]));
        lastNumbers.set(Integer.parseInt(numbers[2]));
      }
    } else {
      add(Trait.DAY_FIRST, time.shownOrder() == DateOrder.DAY_FIRST);
    }
  }

  private void add(Trait trait, boolean applies) {
    counts[trait.ordinal()] += applies ? 1 : 0;
  }

  /** A spreadsheet's {@code #REF!} or {@code #NAME?} says nothing of its column's type. */
  private static boolean isErrorCell(byte[] utf8) {
    int last = utf8.length - 1;
    return last > 0 && utf8[0] == '#' && (utf8[last] == '!' || utf8[last] == '?');
  }

  private static boolean isUnmistakable(byte[] utf8, String currency) {
    String text = new String(utf8, UTF_8);
    return text.length() < utf8.length
        || text.contains("$")
        || text.contains("&")
        || text.contains(currency + " ")
        || text.contains(" " + currency);
  }

  private static boolean hasDigit(byte[] utf8) {
    boolean ascii = true;
    for (byte b : utf8) {
      if (b >= '0' && b <= '9') {
        return true;
      }
      ascii &= b >= 0;
    }
    return !ascii && new String(utf8, UTF_8).codePoints().anyMatch(Character::isDigit);
  }

  private static int lastDigit(byte[] utf8) {
    for (int i = utf8.length - 1; i >= 0; i--) {
      if (utf8[i] >= '0' && utf8[i] <= '9') {
        return utf8[i];
      }
    }
    return 0;
  }
}

package dev.scrapelake.value;

import org.jspecify.annotations.Nullable;

/** Words that multiply or divide the number beside them, such as {@code k} and {@code cents}. */
final class Magnitudes {
  /** The word changes the number, but in a way that differs by language or is not known. */
  static final int UNCLEAR = Integer.MIN_VALUE;

  private static final Lexicon<Integer> AFTER = new Lexicon<>();
  private static final Lexicon<Integer> BEFORE = new Lexicon<>();

  static {
    for (String[] row : WordTable.rows("magnitudes.tsv")) {
      AFTER.add(row[1], row[0].equals("?") ? UNCLEAR : Integer.parseInt(row[0]));
    }
    for (String[] row : WordTable.rows("jdk/magnitudes.tsv")) {
      (row[0].equals("after") ? AFTER : BEFORE).put(row[1], UNCLEAR, false);
    }
  }

  private Magnitudes() {}

  /** The power of ten of the word at a position after a number. */
  static Lexicon.@Nullable Listing<Integer> after(Text text, int at) {
    return AFTER.find(text, at);
  }

  /** Whether a letter that is also a suffix means "per" here: {@code $9 a day}, {@code £9 p.a.} */
  static boolean meansPer(Text text, int at, boolean hasCurrency) {
    boolean shortened = hasCurrency && (text.has(at, "p.") || text.has(at, "p/"));
    return text.isSpace(at - 1) && (shortened || text.has(at, "a ")) && text.isLetter(at + 2);
  }

  /** Whether the word at a position multiplies the number that follows it, as in Swahili. */
  static boolean precedesNumber(Text text, int at) {
    Lexicon.Listing<Integer> entry = BEFORE.find(text, at);
    if (entry == null) {
      return false;
    }
    int next = text.afterSpace(at + entry.length());
    return text.isDigit(text.at(next) == '-' ? next + 1 : next);
  }

  /**
   * The power of ten of a suffix that means one only in English: elsewhere {@code B} is a thousand,
   * {@code M} a billion and a billion a trillion, and {@code m} is also a metre.
   *
   * @param attached whether no space parts it from the number
   * @param before the currency in front of the number
   */
  static int inEnglish(
      Text text, int at, int length, boolean attached, @Nullable CurrencyMark before) {
    boolean priced = before != null && before.notation() == CurrencyMark.Notation.DECIMAL_POINT;
    if (length == 1 && text.at(at) == 'M') {
      boolean euros = text.at(text.afterSpace(at + 1)) == '€';
      return priced || euros || (attached && (before == null || before.name().equals("EUR")))
          ? 6
          : UNCLEAR;
    } else if (priced && length == 1 && attached) {
      return text.at(at) == 'm' ? 6 : text.lowerAt(at) == 'b' ? 9 : UNCLEAR;
    }
    return priced && length == "billion".length() && text.has(at, "billion") ? 9 : UNCLEAR;
  }
}

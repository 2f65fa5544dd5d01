package dev.scrapelake.cli;

/** Text for a terminal. */
final class Terminal {
  private Terminal() {}

  /** One line, in which scraped text cannot pass for a terminal's control codes. */
  static String safe(String text) {
    StringBuilder line = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c ->
                line.appendCodePoint(
                    Character.isWhitespace(c) ? ' ' : Character.isISOControl(c) ? '?' : c));
    return line.toString();
  }

  /** With commas between the thousands. */
  static String count(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }
}

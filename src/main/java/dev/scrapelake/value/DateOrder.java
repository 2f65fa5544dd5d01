package dev.scrapelake.value;

/** The order of the numbers in a date such as {@code 03/04/2026}. */
public enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST,
  YEAR_FIRST,
  UNKNOWN;

  /** The order of a {@link java.time.format.DateTimeFormatter} pattern. */
  static DateOrder of(String pattern) {
    int day = pattern.indexOf('d');
    int month = pattern.indexOf('M');
    int year = Math.max(pattern.indexOf('y'), pattern.indexOf('u'));
    if (day < 0 || month < 0 || year < 0) {
      return UNKNOWN;
    } else if (year < month && month < day) {
      return YEAR_FIRST;
    }
    return year < Math.max(day, month) ? UNKNOWN : day < month ? DAY_FIRST : MONTH_FIRST;
  }
}

package dev.scrapelake.query.inspect;

import dev.scrapelake.schema.FeedSchema;

/** How many of some rows have a value in a column. */
record Fill(long filled, long rows) {
  static final Fill NONE = new Fill(0, 0);

  /** Smaller changes come with an ordinary change in what a site lists. */
  private static final double MIN_CHANGE = 0.1;

  /** In standard errors. High, as every column, source and day is tested. */
  private static final double MIN_EVIDENCE = 5;

  double rate() {
    return rows == 0 ? 0 : (double) filled / rows;
  }

  Fill plus(Fill other) {
    return new Fill(filled + other.filled, rows + other.rows);
  }

  Fill minus(Fill other) {
    return new Fill(filled - other.filled, rows - other.rows);
  }

  /**
   * How far beyond chance this is worse than {@code usual}, by a test of two proportions; 0 if it
   * may be chance or is slight. Fewer values are worse, except in {@code _rescued}.
   */
  double worseThan(Fill usual, String column) {
    double change =
        column.equals(FeedSchema.RESCUED) ? rate() - usual.rate() : usual.rate() - rate();
    // A column that few rows ever had can still lose them all.
    boolean large =
        change >= MIN_CHANGE
            || (change >= usual.rate() * 0.9 && !column.equals(FeedSchema.RESCUED));
    if (!large
        || change <= 0
        || rows == 0
        || usual.rows == 0
        || column.equals(FeedSchema.SCRAPED_AT)) {
      return 0;
    }
    double pooled = plus(usual).rate();
    double evidence = change / Math.sqrt(pooled * (1 - pooled) * (1.0 / rows + 1.0 / usual.rows));
    return evidence >= MIN_EVIDENCE ? evidence : 0;
  }
}

package dev.scrapelake.value;

/** What currency marks mean. */
public final class Currencies {
  private Currencies() {}

  /**
   * Whether the currency found in a price, as {@link ValueReader#currency} gives it, cannot be the
   * one that the record itself states.
   */
  public static boolean contradicts(String found, String stated) {
    return found.length() == 3 && !found.equalsIgnoreCase(stated.strip());
  }
}

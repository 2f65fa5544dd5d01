package dev.scrapelake.cli;

import static java.util.Objects.requireNonNull;

import dev.scrapelake.UserError;
import java.util.function.Supplier;

/** Arguments that cannot be right, whatever the files hold. */
final class WrongCall extends UserError {
  private static final long serialVersionUID = 1L;

  WrongCall(String message) {
    super(message);
  }

  /** Reads an argument, whose refusal is then a wrong call. */
  static <T> T ifRefused(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (UserError e) {
      throw new WrongCall(requireNonNull(e.getMessage()));
    }
  }
}

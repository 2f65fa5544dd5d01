package dev.scrapelake.cli;

import dev.scrapelake.UserError;

/** Arguments that cannot be right, whatever the files hold. */
final class WrongCall extends UserError {
  private static final long serialVersionUID = 1L;

  WrongCall(String message) {
    super(message);
  }
}

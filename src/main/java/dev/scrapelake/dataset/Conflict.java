package dev.scrapelake.dataset;

import dev.scrapelake.UserError;

/** A commit that the log refuses because of what another run did. Nothing of it was published. */
public class Conflict extends UserError {
  private static final long serialVersionUID = 1L;

  Conflict(String message) {
    super(message);
  }
}

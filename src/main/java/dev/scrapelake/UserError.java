package dev.scrapelake;

/**
 * A mistake that the user can mend. Its message names the cause and the fix, and is shown alone.
 */
public class UserError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UserError(String message) {
    super(message);
  }

  public UserError(String message, Throwable cause) {
    super(message, cause);
  }
}

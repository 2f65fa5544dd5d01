package dev.scrapelake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.scrapelake.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;

/** What came of one command, run in this JVM. */
public record Cli(int status, String out, String err) {
  /** Runs a command. Each argument is taken as its text, so paths and numbers will do. */
  public static Cli run(Object... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    return new Cli(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a command that must exit with 0. */
  public static Cli succeed(Object... arguments) {
    Cli result = run(arguments);
    assertThat(result.status).as(result::toString).isZero();
    return result;
  }

  /** The standard output of a command run with {@code --json}. */
  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("The output is not JSON: " + this, e);
    }
  }
}

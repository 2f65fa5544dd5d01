package dev.scrapelake.bench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One process of a line, and how to tell that it did the work.
 *
 * @param environment its variables beyond the benchmark's own
 * @param before what it needs before each run, which is not timed
 */
record Contender(
    String name, List<String> command, Map<String, String> environment, Step before, Check check) {
  interface Step {
    void run() throws Exception;
  }

  interface Check {
    /** Throws unless the result is right, and returns the bytes that were written. */
    long confirm(String printed) throws Exception;
  }

  Contender after(Step step) {
    return new Contender(name, command, environment, step, check);
  }

  Contender with(String variable, String value) {
    Map<String, String> more = new HashMap<>(environment);
    more.put(variable, value);
    return new Contender(name, command, more, before, check);
  }

  Contender named(String otherName) {
    return new Contender(otherName, command, environment, before, check);
  }
}

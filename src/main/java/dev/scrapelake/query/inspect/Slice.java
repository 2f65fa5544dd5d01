package dev.scrapelake.query.inspect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one source in one period.
 *
 * @param period a UTC day. Where row groups span days, it is a month, a year, or empty for all time
 * @param source null where the rows have none, or the footers do not tell
 * @param filled for each column, the rows in which it has a value
 */
public record Slice(String period, @Nullable String source, long rows, Map<String, Long> filled) {

  /** The sum of the slices of each period, whatever their sources. */
  static SortedMap<String, Slice> byPeriod(Collection<Slice> slices) {
    SortedMap<String, Slice> sums = new TreeMap<>();
    slices.forEach(slice -> sums.merge(slice.period, slice, Slice::plus));
    return sums;
  }

  /** The slices of each source that is known. */
  static SortedMap<String, List<Slice>> bySource(Collection<Slice> slices) {
    SortedMap<String, List<Slice>> groups = new TreeMap<>();
    for (Slice slice : slices) {
      if (slice.source != null) {
        groups.computeIfAbsent(slice.source, unused -> new ArrayList<>()).add(slice);
      }
    }
    return groups;
  }

  Slice plus(Slice other) {
    Map<String, Long> sums = new LinkedHashMap<>(filled);
    other.filled.forEach((column, count) -> sums.merge(column, count, Long::sum));
    return new Slice(
        period, Objects.equals(source, other.source) ? source : null, rows + other.rows, sums);
  }

  Fill fill(String column) {
    return new Fill(filled.getOrDefault(column, 0L), rows);
  }
}

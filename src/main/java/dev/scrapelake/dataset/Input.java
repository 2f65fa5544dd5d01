package dev.scrapelake.dataset;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has been read of one file or Kafka partition; in a commit, what that commit adds to it.
 *
 * @param id stays through a rename. A new crawl under the same name has another, as has a recreated
 *     topic
 * @param uri where it was last seen
 * @param spans in order, and merged where they meet
 * @param content null for Kafka
 * @param look rises each time that a run looks at its files, so that of two sightings the later can
 *     be told, in whichever order they are committed
 */
public record Input(String id, String uri, List<Span> spans, @Nullable Content content, long look) {

  public Input(String id, String uri, List<Span> spans, @Nullable Content content) {
    this(id, uri, spans, content, 0);
  }

  public Input {
    spans = LogJson.orEmpty(spans);
  }

  /** Throws a {@link Conflict} if both have read the same part. */
  public Input merge(Input later) {
    List<Span> sorted = new ArrayList<>(spans);
    sorted.addAll(later.spans);
    sorted.sort(Comparator.comparingLong(Span::from).thenComparingLong(Span::to));
    List<Span> merged = new ArrayList<>();
    for (Span span : sorted) {
      Span last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last == null || last.to() < span.from()) {
        merged.add(span);
      } else if (last.to() == span.from()) {
        merged.set(merged.size() - 1, new Span(last.from(), span.to(), span.context()));
      } else {
        throw new Conflict(
            "Another run has already committed "
                + uri
                + " from position "
                + span.from()
                + " on. Nothing was doubled. Let one run at a time read an input.");
      }
    }
    Content both =
        content == null || later.content == null ? later.content : content.merge(later.content);
    return new Input(
        id,
        later.look < look ? uri : later.uri,
        List.copyOf(merged),
        both,
        Math.max(look, later.look));
  }

  /** The unread parts below {@code end}, each with the context in force at its start. */
  public List<Span> gaps(long end) {
    List<Span> gaps = new ArrayList<>();
    Span before = new Span(0, 0, null);
    for (Span span : spans) {
      if (before.to() < Math.min(span.from(), end)) {
        gaps.add(new Span(before.to(), Math.min(span.from(), end), before.context()));
      }
      before = span;
    }
    if (before.to() < end) {
      gaps.add(new Span(before.to(), end, before.context()));
    }
    return gaps;
  }

  /** The end of the last part read. */
  public long position() {
    return spans.isEmpty() ? 0 : spans.get(spans.size() - 1).to();
  }

  /** This input as it was before its open end was taken. */
  public Input without(OpenEnd end) {
    List<Span> kept = new ArrayList<>();
    for (Span span : spans) {
      if (span.from() < end.from()) {
        kept.add(span.to() <= end.from() ? span : new Span(span.from(), end.from(), end.context()));
      }
    }
    return new Input(
        id,
        uri,
        kept,
        content == null ? null : content.withProgress(-1, content.checksums()),
        look);
  }
}

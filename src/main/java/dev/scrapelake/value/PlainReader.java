package dev.scrapelake.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scrapelake.batch.BytesColumn;
import dev.scrapelake.batch.Column;
import dev.scrapelake.batch.LongColumn;
import dev.scrapelake.schema.ReadingRules;
import dev.scrapelake.schema.Type;
import dev.scrapelake.schema.Type.Primitive;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** Reads values as machines write them. */
final class PlainReader extends ValueReader {
  private final Type type;
  private final ZoneId zone;

  PlainReader(Type type, ReadingRules rules, ZoneId zone) {
    super(rules);
    this.type = type;
    this.zone = zone;
  }

  @Override
  Outcome parse(byte[] utf8, int from, int to, boolean number, RecordFacts facts, Column into) {
    if (type == Primitive.STRING) {
      ((BytesColumn) into).add(utf8, from, to - from);
      return Outcome.EXACT;
    }
    String text = new String(utf8, from, to - from, UTF_8).strip();
    if (text.isEmpty() || text.equals("N/A") || text.equals("null")) {
      return Outcome.NULL;
    }
    try {
      if (type instanceof Type.Decimal decimal) {
        BigDecimal exact = new BigDecimal(text);
        if (Math.abs(exact.scale()) > 99
            || exact.precision() - exact.scale() > decimal.precision() - decimal.scale()) {
          return misfit("is too large");
        }
        BigDecimal rounded = exact.setScale(decimal.scale(), RoundingMode.HALF_EVEN);
        if (into instanceof BytesColumn wide) {
          wide.add(rounded.unscaledValue());
        } else {
          ((LongColumn) into).add(rounded.unscaledValue().longValue());
        }
        return rounded.compareTo(exact) == 0 ? Outcome.EXACT : Outcome.CHANGED;
      }
      ((LongColumn) into).add(bits(text));
      return Outcome.EXACT;
    } catch (IllegalArgumentException | DateTimeException e) {
      return misfit("is not a " + type.describe());
    }
  }

  private long bits(String text) {
    if (!(type instanceof Primitive primitive)) {
      return among(((Type.Category) type).symbols(), text);
    }
    return switch (primitive) {
      case BOOLEAN -> among(List.of("false", "true"), text);
      case INT -> Integer.parseInt(text);
      case FLOAT -> Float.floatToRawIntBits(Float.parseFloat(text));
      case DOUBLE -> Double.doubleToRawLongBits(Double.parseDouble(text));
      case DATE -> LocalDate.parse(text).toEpochDay();
      case TIMESTAMP -> {
        Instant at = Instant.from(DateTimeFormatter.ISO_DATE_TIME.withZone(zone).parse(text));
        yield at.getEpochSecond() * 1_000_000 + at.getNano() / 1000;
      }
      default -> Long.parseLong(text);
    };
  }

  private static int among(List<String> symbols, String text) {
    if (!symbols.contains(text)) {
      throw new IllegalArgumentException(text);
    }
    return symbols.indexOf(text);
  }
}

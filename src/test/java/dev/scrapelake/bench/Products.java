package dev.scrapelake.bench;

import static dev.scrapelake.bench.Vocabulary.LATIN;
import static dev.scrapelake.bench.Vocabulary.pick;

import dev.scrapelake.demo.Offer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The records of the benchmark's feeds: products, plain and with more to them. */
final class Products {
  /**
   * The keys that bring a product to 100 columns. Their types repeat as {@link #wide} fills them.
   */
  static final List<String> ATTRIBUTES =
      IntStream.range(0, 90).mapToObj(index -> "attribute_" + index).toList();

  private static final int PAGE_BYTES = 200_000;
  private static final List<String> UNITS =
      List.of(" cm", " ml", "\"", " W", " GB", "-pack", " kg");
  private static final List<String> TAGS = List.of("div", "span", "p", "li", "td", "h3");
  private static final List<String> OPTIONAL =
      List.of("url", "title", "category", "availability", "in_stock");
  private static final List<String> CATEGORIES = categories();

  private Products() {}

  private static List<String> categories() {
    SplittableRandom random = new SplittableRandom(0);
    return Stream.generate(() -> LATIN.word(random) + " > " + LATIN.phrase(2, random))
        .limit(400)
        .toList();
  }

  static Map<String, Object> plain(Offer offer, SplittableRandom random) {
    String name = LATIN.phrase(random.nextInt(3, 8), random);
    String title = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    if (random.nextInt(3) == 0) {
      title = title + ", " + random.nextInt(2, 500) + pick(UNITS, random);
    }
    Map<String, Object> details = new LinkedHashMap<>();
    details.put(
        "url",
        "https://"
            + offer.shop().source()
            + ".example/p/"
            + name.replace(' ', '-')
            + "/"
            + offer.sku());
    details.put("title", title);
    details.put("category", CATEGORIES.get(random.nextInt(1 + random.nextInt(CATEGORIES.size()))));
    boolean usual = random.nextInt(6) != 0;
    details.put(
        "availability",
        offer.inStock()
            ? (usual ? "in_stock" : "low_stock")
            : (usual ? "out_of_stock" : "preorder"));
    return offer.toRecord(details);
  }

  /**
   * Every record has its own order of keys, and lacks each of five optional ones half of the time.
   */
  static Map<String, Object> changingKeys(Offer offer, SplittableRandom random) {
    Map<String, Object> whole = plain(offer, random);
    List<String> keys = new ArrayList<>(whole.keySet());
    Map<String, Object> record = new LinkedHashMap<>();
    while (!keys.isEmpty()) {
      String key = keys.remove(random.nextInt(keys.size()));
      if (!OPTIONAL.contains(key) || random.nextBoolean()) {
        record.put(key, whole.get(key));
      }
    }
    return record;
  }

  static Map<String, Object> wide(Offer offer, SplittableRandom random) {
    Map<String, Object> record = plain(offer, random);
    for (int index = 0; index < ATTRIBUTES.size(); index++) {
      Object value =
          switch (index % 5) {
            case 0 -> LATIN.word(random);
            case 1 -> random.nextLong(10L << (index / 5));
            case 2 -> pick(UNITS, random).strip();
            case 3 -> BigDecimal.valueOf(random.nextInt(100_000), 2);
            default -> random.nextBoolean();
          };
      if (random.nextInt(10) != 0) {
        record.put(ATTRIBUTES.get(index), value);
      }
    }
    return record;
  }

  static Map<String, Object> nested(Offer offer, SplittableRandom random) {
    Map<String, Object> record = plain(offer, random);
    record.put("tags", some(8, random, () -> LATIN.word(random)));
    record.put("variants", some(6, random, () -> variant(random)));
    return record;
  }

  private static Map<String, Object> variant(SplittableRandom random) {
    Map<String, Object> variant = new LinkedHashMap<>();
    variant.put("name", LATIN.phrase(2, random));
    variant.put("price", BigDecimal.valueOf(random.nextInt(100, 50_000), 2));
    variant.put("sizes", some(6, random, () -> random.nextLong(28, 52)));
    return variant;
  }

  private static List<Object> some(int bound, SplittableRandom random, Supplier<Object> element) {
    return Stream.generate(element).limit(random.nextInt(bound)).toList();
  }

  static Map<String, Object> nonAscii(Offer offer, SplittableRandom random) {
    Map<String, Object> record = plain(offer, random);
    Vocabulary words = pick(Vocabulary.OTHER_SCRIPTS, random);
    record.put("title", words.phrase(random.nextInt(4, 10), random));
    record.put("description", words.phrase(random.nextInt(20, 70), random));
    return record;
  }

  static Map<String, Object> withPage(Offer offer, SplittableRandom random) {
    StringBuilder page = new StringBuilder(PAGE_BYTES + 1_000).append("<!doctype html>\n<body>\n");
    while (page.length() < PAGE_BYTES) {
      String tag = pick(TAGS, random);
      page.append('<').append(tag).append(" class=\"").append(LATIN.word(random));
      page.append("\"><a href=\"/p/").append(random.nextInt(1_000_000)).append("\">");
      page.append(LATIN.phrase(random.nextInt(1, 12), random));
      page.append("</a></").append(tag).append(">\n");
    }
    Map<String, Object> record = plain(offer, random);
    record.put("html", page.append("</body>").toString());
    return record;
  }
}

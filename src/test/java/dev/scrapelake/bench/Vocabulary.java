package dev.scrapelake.bench;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Made-up words, of which a few are common and most are rare, as in a real catalogue. */
final class Vocabulary {
  static final Vocabulary LATIN =
      new Vocabulary(
          1,
          "b c d f g h l m n p r s t v w st br ch tr sh pl gr k",
          "a e i o u a e ea oo er an in el or y");

  /** Cyrillic, Greek and Japanese: two and three bytes a character. */
  static final List<Vocabulary> OTHER_SCRIPTS =
      List.of(
          new Vocabulary(2, "б в г д ж з к л м н п р с т ф х ч ш ст пр", "а е и о у ы я ов ен ий"),
          new Vocabulary(3, "β γ δ θ κ λ μ ν π ρ σ τ φ χ στ", "α ε η ι ο ω ου ά έ ός"),
          new Vocabulary(4, "カ キ ク サ シ ス タ テ ト ナ マ ラ 電 水 新 大 用 品 型 色", "ー ン ル ッ イ 式 器 の"));

  private static final int WORDS = 8_000;

  /** Each word is here about as often as Zipf's law has it, so a draw is one look-up. */
  private final String[] draws = new String[1 << 17];

  private Vocabulary(long seed, String onsets, String rhymes) {
    SplittableRandom random = new SplittableRandom(seed);
    List<String> starts = List.of(onsets.split(" ", -1));
    List<String> ends = List.of(rhymes.split(" ", -1));
    Set<String> distinct = new LinkedHashSet<>();
    while (distinct.size() < WORDS) {
      StringBuilder word = new StringBuilder();
      for (int syllables = random.nextInt(1, 4); syllables > 0; syllables--) {
        word.append(pick(starts, random)).append(pick(ends, random));
      }
      distinct.add(word.toString());
    }
    List<String> words = List.copyOf(distinct);
    // The offset flattens the head: no word of a product's title is as common as "the".
    double offset = 10;
    Arrays.setAll(
        draws,
        draw ->
            words.get(
                (int)
                    (offset * StrictMath.pow(1 + WORDS / offset, (double) draw / draws.length)
                        - offset)));
  }

  static <T> T pick(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  String word(SplittableRandom random) {
    return draws[random.nextInt(draws.length)];
  }

  String phrase(int words, SplittableRandom random) {
    StringBuilder phrase = new StringBuilder(words * 8).append(word(random));
    for (int count = 1; count < words; count++) {
      phrase.append(' ').append(word(random));
    }
    return phrase.toString();
  }
}

package dev.scrapelake.upkeep;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNullElse;

import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.store.StoredFile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What S3 bills for a dataset's files, from the size, age and storage class of each.
 *
 * @param before as they lie now
 * @param after once the rules have moved the files that are old enough today
 * @param eventually once all of today's files are as cold as the rules make them
 * @param smallFiles files under {@code data/} that are too small for S3 to move
 * @param otherFiles files in a storage class that is no {@link Tier}: they count as Standard
 */
public record StorageCost(
    Bill before, Bill after, Bill eventually, long smallFiles, long otherFiles) {

  /** S3 moves no smaller object, and bills no less for one in the classes between. */
  private static final long SMALLEST_MOVED = 128 << 10;

  /** An archived object brings an index in its own class, and its name in Standard. */
  private static final long ARCHIVE_INDEX = 32 << 10;

  private static final long ARCHIVE_NAME = 8 << 10;
  private static final BigDecimal GIGABYTE = BigDecimal.valueOf(1L << 30);

  /**
   * In dollars.
   *
   * @param monthly for storage
   * @param transitions once, for the moves from where the files lie now
   * @param fullRead the retrieval fee for reading every file once
   */
  public record Bill(
      BigDecimal monthly, BigDecimal transitions, BigDecimal fullRead, Map<Tier, Share> tiers) {}

  /** What lies in one tier. */
  public record Share(long files, long bytes) {}

  /**
   * Prices all of a dataset's files, under rules that end at {@code coldest}.
   *
   * @param prices per gigabyte and month, where they are not the list prices
   */
  public static StorageCost of(
      List<StoredFile> files, Tier coldest, Map<Tier, BigDecimal> prices, Instant now) {
    Function<Tier, BigDecimal> price = tier -> prices.getOrDefault(tier, tier.perGigabyteMonth);
    return new StorageCost(
        bill(files, price, file -> List.of()),
        bill(files, price, file -> movesToday(file, coldest, now)),
        bill(files, price, file -> allMoves(file, coldest, now)),
        files.stream()
            .filter(file -> isData(file) && file.size() < SMALLEST_MOVED)
            .filter(file -> Tier.of(file) == Tier.STANDARD)
            .count(),
        files.stream().filter(file -> Tier.of(file) == null).count());
  }

  private static boolean isData(StoredFile file) {
    return file.key().startsWith(DataFile.DATA + "/");
  }

  /** A file that is due for several tiers goes straight to the coldest of them. */
  private static List<Tier> allMoves(StoredFile file, Tier coldest, Instant now) {
    Tier current = Tier.of(file);
    List<Tier> moves = new ArrayList<>();
    if (current != null && isData(file) && file.size() >= SMALLEST_MOVED) {
      for (Tier tier : Tier.downTo(coldest)) {
        if (isDue(file, tier, now)) {
          moves.clear();
        }
        if (tier.compareTo(current) > 0) {
          moves.add(tier);
        }
      }
    }
    return moves;
  }

  private static List<Tier> movesToday(StoredFile file, Tier coldest, Instant now) {
    return allMoves(file, coldest, now).stream().filter(tier -> isDue(file, tier, now)).toList();
  }

  private static boolean isDue(StoredFile file, Tier tier, Instant now) {
    Instant written = Instant.EPOCH.plus(file.modified(), ChronoUnit.MICROS);
    return Duration.between(written, now).toDays() >= tier.afterDays;
  }

  private static Bill bill(
      List<StoredFile> files,
      Function<Tier, BigDecimal> price,
      Function<StoredFile, List<Tier>> moves) {
    Map<Tier, Share> shares = new EnumMap<>(Tier.class);
    Map<Tier, Long> billed = new EnumMap<>(Tier.class);
    BigDecimal transitions = ZERO;
    for (StoredFile file : files) {
      Tier tier = requireNonNullElse(Tier.of(file), Tier.STANDARD);
      for (Tier next : moves.apply(file)) {
        transitions = transitions.add(next.perFileMoved);
        tier = next;
      }
      shares.merge(
          tier,
          new Share(1, file.size()),
          (a, b) -> new Share(a.files + b.files, a.bytes + b.bytes));
      billed.merge(tier, billedBytes(file.size(), tier), Long::sum);
      if (tier == Tier.DEEP_ARCHIVE) {
        billed.merge(Tier.STANDARD, ARCHIVE_NAME, Long::sum);
      }
    }
    BigDecimal monthly = ZERO;
    BigDecimal fullRead = ZERO;
    for (Tier tier : Tier.values()) {
      long bytes = shares.getOrDefault(tier, new Share(0, 0)).bytes;
      monthly = monthly.add(gigabytes(billed.getOrDefault(tier, 0L)).multiply(price.apply(tier)));
      fullRead = fullRead.add(gigabytes(bytes).multiply(tier.perGigabyteRead));
    }
    return new Bill(rounded(monthly), rounded(transitions), rounded(fullRead), shares);
  }

  private static long billedBytes(long size, Tier tier) {
    return switch (tier) {
      case STANDARD -> size;
      case STANDARD_IA, GLACIER_IR -> Math.max(size, SMALLEST_MOVED);
      case DEEP_ARCHIVE -> size + ARCHIVE_INDEX;
    };
  }

  private static BigDecimal gigabytes(long bytes) {
    return BigDecimal.valueOf(bytes).divide(GIGABYTE);
  }

  private static BigDecimal rounded(BigDecimal dollars) {
    return new BigDecimal(
        dollars.round(MathContext.DECIMAL32).stripTrailingZeros().toPlainString());
  }
}

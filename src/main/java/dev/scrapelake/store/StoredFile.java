package dev.scrapelake.store;

/**
 * A file as a listing shows it.
 *
 * @param modified microseconds since 1970
 * @param storageClass the S3 storage class; {@link #STANDARD} on disk
 */
public record StoredFile(String key, long size, long modified, String storageClass) {
  public static final String STANDARD = "STANDARD";
}

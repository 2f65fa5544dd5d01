package dev.scrapelake.input;

/**
 * An input file at the moment it was seen.
 *
 * @param modified microseconds since 1970
 */
public record ListedFile(String uri, long size, long modified) {}

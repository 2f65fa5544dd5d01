package dev.scrapelake.read;

/** A place between two records, and the context that a scan needs to start there. */
public record Cut(long position, String context) {}

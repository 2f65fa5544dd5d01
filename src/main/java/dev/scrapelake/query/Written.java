package dev.scrapelake.query;

import java.util.List;

/**
 * What went into a file.
 *
 * @param notes sentences on whatever did not fit the format as it was
 */
public record Written(long rows, List<String> notes) {}

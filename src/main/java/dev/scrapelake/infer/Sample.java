package dev.scrapelake.infer;

import dev.scrapelake.ByteSource;
import java.util.List;

/**
 * The input to learn from.
 *
 * @param files of any number and size: inference picks what it reads
 * @param messages values of Kafka records
 */
public record Sample(List<ByteSource> files, List<byte[]> messages) {}

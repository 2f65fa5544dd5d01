package dev.scrapelake.parquet;

import dev.scrapelake.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * What a Parquet file says of itself, summed over its row groups.
 *
 * @param columns the physical columns, in the file's order
 * @param fills the top-level fields and the fields of nested records, each record before its own
 */
public record Footer(long rows, int rowGroups, List<ColumnSize> columns, List<Fill> fills) {
  private static final int LIKELY_BYTES = 64 << 10;

  /**
   * What a physical column holds and takes.
   *
   * @param path as the file has it, such as {@code [tags, list, element]}
   * @param rawBytes the size after encoding and before compression
   * @param values the entries, null ones included
   * @param nulls the entries with no value: inside a list or map, null and empty ones count too
   */
  public record ColumnSize(
      List<String> path, long compressedBytes, long rawBytes, long values, long nulls) {}

  /**
   * How often a field has a value.
   *
   * @param path the names of the records around the field, and its own
   * @param present the rows in which the field is not null
   * @param filled the same, less those in which it is an empty list or map
   */
  public record Fill(List<String> path, long present, long filled) {}

  /** Takes one request, unless the footer is unusually large. */
  public static Footer read(ByteSource source) throws IOException {
    OpenFile file = new OpenFile(source, LIKELY_BYTES);
    List<ColumnSize> columns = new ArrayList<>();
    List<Fill> fills = new ArrayList<>();
    try {
      addColumns(file, file.root, List.of(), columns);
      addFills(file, file.root, List.of(), fills);
    } catch (RuntimeException e) {
      throw file.damaged("its footer is incomplete", e);
    }
    return new Footer(
        file.metadata.getNum_rows(),
        file.metadata.getRow_groupsSize(),
        List.copyOf(columns),
        List.copyOf(fills));
  }

  private static void addColumns(
      OpenFile file, StoredField field, List<String> path, List<ColumnSize> columns) {
    for (StoredField child : field.children) {
      addColumns(file, child, longer(path, child), columns);
    }
    if (field.element.isSetType()) {
      long compressed = 0;
      long raw = 0;
      long values = 0;
      long nulls = 0;
      for (ColumnMetaData chunk : chunks(file, field)) {
        compressed += chunk.getTotal_compressed_size();
        raw += chunk.getTotal_uncompressed_size();
        values += chunk.getNum_values();
        nulls += nulls(chunk);
      }
      columns.add(new ColumnSize(path, compressed, raw, values, nulls));
    }
  }

  private static void addFills(
      OpenFile file, StoredField record, List<String> path, List<Fill> fills) {
    for (StoredField field : record.children) {
      long present = rowsReaching(file, field, field.definition);
      boolean repeats = field.isList() || field.isMap();
      long filled = repeats ? rowsReaching(file, field, field.definition + 1) : present;
      fills.add(new Fill(longer(path, field), present, filled));
      if (field.isRecord()) {
        addFills(file, field, longer(path, field), fills);
      }
    }
  }

  /** Up to the first list's elements, an entry that stops short of a level is one whole row. */
  private static long rowsReaching(OpenFile file, StoredField field, int level) {
    long rows = file.metadata.getNum_rows();
    for (ColumnMetaData chunk : chunks(file, field)) {
      if (level == file.leaves.get(field.firstLeaf).definition) {
        rows -= nulls(chunk);
      } else if (chunk.isSetSize_statistics()) {
        for (int below = 0; below < level; below++) {
          rows -= chunk.getSize_statistics().getDefinition_level_histogram().get(below);
        }
      }
    }
    return rows;
  }

  private static long nulls(ColumnMetaData chunk) {
    return chunk.isSetStatistics() ? chunk.getStatistics().getNull_count() : 0;
  }

  private static List<ColumnMetaData> chunks(OpenFile file, StoredField field) {
    List<ColumnMetaData> chunks = new ArrayList<>();
    for (RowGroup group : file.metadata.getRow_groups()) {
      chunks.add(group.getColumns().get(field.firstLeaf).getMeta_data());
    }
    return chunks;
  }

  private static List<String> longer(List<String> path, StoredField field) {
    List<String> longer = new ArrayList<>(path);
    longer.add(field.name());
    return List.copyOf(longer);
  }
}

package dev.scrapelake.parquet;

import dev.scrapelake.schema.Type;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;

/**
 * One of a file's physical columns.
 *
 * @param steps the way to it from a row: a field of each record, the element of each list
 */
record Leaf(Type type, ColumnDescriptor descriptor, List<Step> steps) {
  /** nanoparquet 0.4.3 misreads a chunk of booleans that has several pages, with no warning. */
  boolean needsOnePage() {
    return type == Type.Primitive.BOOLEAN && steps.size() == 1;
  }

  /**
   * @param index the field's position in its record; unused for a list's element
   */
  record Step(int index, boolean optional) {}
}

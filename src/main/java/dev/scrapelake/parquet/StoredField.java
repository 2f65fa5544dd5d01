package dev.scrapelake.parquet;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A node of the schema that a file's footer declares. */
final class StoredField {
  final SchemaElement element;
  final List<StoredField> children = new ArrayList<>();

  /** The definition level of a value that is present, and how many lists are around it. */
  final int definition;

  final int repetition;

  /** The position, among the physical columns, of the first one at or under this node. */
  final int firstLeaf;

  private StoredField(
      Iterator<SchemaElement> elements, @Nullable StoredField parent, List<StoredField> leaves) {
    element = elements.next();
    FieldRepetitionType kind = element.getRepetition_type();
    definition =
        parent == null ? 0 : parent.definition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
    repetition =
        parent == null ? 0 : parent.repetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
    firstLeaf = leaves.size();
    if (element.isSetType()) {
      leaves.add(this);
    }
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(new StoredField(elements, this, leaves));
    }
  }

  /** Returns the root, and adds the physical columns to {@code leaves}. */
  static StoredField parse(List<SchemaElement> schema, List<StoredField> leaves) {
    return new StoredField(schema.iterator(), null, leaves);
  }

  String name() {
    return element.getName();
  }

  boolean isOptional() {
    return element.getRepetition_type() == FieldRepetitionType.OPTIONAL;
  }

  boolean isList() {
    return element.getConverted_type() == ConvertedType.LIST;
  }

  boolean isMap() {
    return element.getConverted_type() == ConvertedType.MAP;
  }

  boolean isRecord() {
    return !element.isSetType() && !isList() && !isMap();
  }

  @Nullable StoredField child(String name) {
    for (StoredField child : children) {
      if (child.name().equals(name)) {
        return child;
      }
    }
    return null;
  }
}

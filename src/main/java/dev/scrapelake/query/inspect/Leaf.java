package dev.scrapelake.query.inspect;

import dev.scrapelake.schema.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column that is not a record, or such a field of a record.
 *
 * @param path the names from the top
 * @param required whether every row has it
 */
record Leaf(List<String> path, Type type, boolean required) {

  static List<Leaf> of(Type.Struct columns) {
    return new Leaf(List.of(), columns, true).leaves().toList();
  }

  String name() {
    return String.join(".", path);
  }

  boolean isCollection() {
    return type instanceof Type.ListOf || type instanceof Type.MapOf;
  }

  private Stream<Leaf> leaves() {
    return type instanceof Type.Struct struct
        ? struct.fields().stream()
            .flatMap(
                field ->
                    new Leaf(
                            Stream.concat(path.stream(), Stream.of(field.name())).toList(),
                            field.type(),
                            required && !field.optional())
                        .leaves())
        : Stream.of(this);
  }
}

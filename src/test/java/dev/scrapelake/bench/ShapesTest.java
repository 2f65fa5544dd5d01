package dev.scrapelake.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ShapesTest {
  @TempDir Path folder;

  static Stream<String> shapes() {
    return Shape.ALL.stream().map(Shape::name);
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void duckDbFindsTheTotalsThatTheGeneratorClaims(String name) throws Exception {
    Shape shape = Shape.ALL.get(shapes().toList().indexOf(name));
    Feed input = Feed.of(shape, shape.rows(name.equals("dirty") ? 20_000 : 200), 7, folder);

    DuckDbPeer.run(Sql.ingest(input, folder));

    assertThat(Checks.data(input, folder)).isPositive();
  }

  @Test
  void theSeedAloneDecidesTheBytes() throws Exception {
    Path first = Feed.of(Shape.NESTED, 100, 1, folder.resolve("first")).list().get(3);
    Path again = Feed.of(Shape.NESTED, 100, 1, folder.resolve("again")).list().get(3);
    Path other = Feed.of(Shape.NESTED, 100, 2, folder.resolve("other")).list().get(3);

    assertThat(again).hasSameBinaryContentAs(first);
    assertThat(Files.mismatch(first, other)).isNotNegative();
  }
}

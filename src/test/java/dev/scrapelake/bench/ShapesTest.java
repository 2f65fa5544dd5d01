package dev.scrapelake.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scrapelake.demo.Totals;
import java.math.BigDecimal;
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
    Input input = Input.of(shape, shape.rows(name.equals("dirty") ? 20_000 : 200), 7, folder);

    DuckDbPeer.run(Sql.ingest(input, folder));

    Totals totals = input.totals();
    assertThat(DuckDbPeer.run(Sql.totals(input.schema(), folder)).get(0))
        .map(number -> new BigDecimal(number).longValueExact())
        .containsExactly(totals.rows(), totals.cents(), totals.checksum(), 0L);
  }

  @Test
  void theSeedAloneDecidesTheBytes() throws Exception {
    Path first = Input.of(Shape.NESTED, 100, 1, folder.resolve("first")).list().get(3);
    Path again = Input.of(Shape.NESTED, 100, 1, folder.resolve("again")).list().get(3);
    Path other = Input.of(Shape.NESTED, 100, 2, folder.resolve("other")).list().get(3);

    assertThat(again).hasSameBinaryContentAs(first);
    assertThat(Files.mismatch(first, other)).isNotNegative();
  }
}

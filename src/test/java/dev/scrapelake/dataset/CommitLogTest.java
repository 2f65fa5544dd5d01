package dev.scrapelake.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.scrapelake.Parallel;
import dev.scrapelake.schema.FeedSchema;
import dev.scrapelake.store.Locations;
import dev.scrapelake.store.StorageSettings;
import dev.scrapelake.store.Store;
import dev.scrapelake.store.StoredFile;
import dev.scrapelake.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitLogTest {
  private static final FeedSchema SCHEMA =
      FeedSchema.parse(
          """
      {"type":"record","name":"Item","fields":[{"name":"sku","type":"string"}]}""",
          "test");

  @TempDir Path folder;
  private String location = "";

  private Dataset create(String kind) throws IOException {
    location =
        kind.equals("s3") ? "s3://" + S3Server.shared().newBucket() + "/lake" : folder.toString();
    Dataset dataset = Dataset.openOrNew(store());
    dataset.define(SCHEMA, Partitioning.DEFAULT);
    return dataset;
  }

  private Store store() {
    return Store.open(
        location,
        StorageSettings.of(Locations.isS3(location) ? S3Server.shared().endpoint() : null, false));
  }

  private static Commit staged(Run run, String input, long from, long to) throws IOException {
    String key = run.newKey("data/scrape_date=2026-01-01");
    try (OutputStream out = run.stage(key)) {
      out.write(new byte[10]);
    }
    Commit commit = new Commit();
    commit.added.add(new DataFile(key, to - from, 10, 1, null));
    commit.inputs.add(new Input(input, input, List.of(new Span(from, to, null)), null));
    commit.tally.written = to - from;
    return commit;
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "s3"})
  void aStartFencesRunsOnItsInputsAndDiscardsTheirFilesButLeavesOthers(String kind)
      throws IOException {
    try (Dataset first = create(kind);
        Dataset second = Dataset.open(store())) {
      Run fenced = first.start("a", List.of("/feeds/shop.jl"));
      Run beside = first.start("b", List.of("/feeds-2"));
      Commit late = staged(fenced, "x", 0, 5);
      Commit unaffected = staged(beside, "y", 0, 7);

      second.start("c", List.of("/feeds"));

      assertThat(second.store().stagedRuns()).containsExactly(beside.id());
      assertThatThrownBy(() -> fenced.commit(late)).isInstanceOf(Fenced.class);
      assertThat(first.store().list("data")).isEmpty();
      beside.commit(unaffected);
      assertThat(first.store().list("data"))
          .extracting(StoredFile::key)
          .containsExactly(unaffected.added.get(0).key());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "s3"})
  void ofWritersThatRaceForTheSameRangesEachRangeIsCommittedOnce(String kind) throws IOException {
    create(kind).close();
    Parallel.map(
        List.of("a", "b", "c"),
        3,
        name -> {
          try (Dataset dataset = Dataset.open(store())) {
            Run run = dataset.start(name, List.of(name));
            for (int i = 0; i < 10; i++) {
              try {
                run.commit(staged(run, "shared", i * 10L, i * 10L + 10));
              } catch (Conflict e) {
                assertThat(e).hasMessageContaining("already committed");
              }
            }
            run.end();
            return name;
          }
        });

    try (Dataset dataset = Dataset.open(store())) {
      assertThat(dataset.state().totals().written).isEqualTo(100);
      assertThat(dataset.state().inputs().get(0).spans()).containsExactly(new Span(0, 100, null));
      assertThat(dataset.store().list("data")).hasSize(10);
      assertThat(dataset.store().stagedRuns()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "s3"})
  void theNextCommandPublishesACommitThatWasOnlyLogged(String kind) throws IOException {
    try (Dataset killed = create(kind)) {
      Run run = killed.start("a", List.of("a"));
      Commit commit = staged(run, "x", 0, 5);
      killed
          .store()
          .create(
              CommitLog.key(killed.state().sequence() + 1),
              LogJson.write(Entry.of(run.id(), null, null, commit)));
      assertThat(killed.store().list("data")).isEmpty();

      try (Dataset next = Dataset.open(store())) {
        assertThat(next.store().list("data"))
            .extracting(StoredFile::key)
            .containsExactly(commit.added.get(0).key());
      }
    }
  }

  @Test
  void aFileThatWasNotStagedHereIsNotCommitted() throws IOException {
    try (Dataset dataset = create("disk")) {
      Run run = dataset.start("a", List.of("a"));
      Commit commit = staged(run, "x", 0, 5);
      dataset.store().discard(run.id());

      assertThatThrownBy(() -> run.commit(commit))
          .hasMessageContaining("Every TaskManager must see the same folder");
      assertThat(dataset.state().inputs()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"disk", "s3"})
  void nothingIsAppendedToALogWithAHole(String kind) throws IOException {
    try (Dataset dataset = create(kind)) {
      Run run = dataset.start("a", List.of("a"));
      run.commit(staged(run, "x", 0, 5));
      run.end();
      dataset.store().delete(CommitLog.key(3));
    }

    try (Dataset damaged = Dataset.open(store())) {
      assertThatThrownBy(() -> damaged.start("b", List.of("a")))
          .hasMessageContaining("000000000003.json is missing");
    }
  }

  @Test
  void aRollupStandsForTheEntriesBeforeIt() throws IOException {
    try (Dataset dataset = create("disk")) {
      Run run = dataset.start("a", List.of("a"));
      for (int i = 0; i < 160; i++) {
        run.commit(staged(run, "x", i, i + 1));
      }
      Files.delete(folder.resolve(CommitLog.key(120)));

      try (Dataset again = Dataset.open(store())) {
        assertThat(LogJson.write(again.state().rollUp()))
            .isEqualTo(LogJson.write(dataset.state().rollUp()));
        assertThat(again.state().files()).hasSize(160);
        assertThat(again.store().list("meta/rollups")).hasSize(2);
      }
    }
  }
}

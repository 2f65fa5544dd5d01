package dev.scrapelake.rewrite;

import dev.scrapelake.dataset.DataFile;
import dev.scrapelake.dataset.LogState;
import dev.scrapelake.dataset.OpenEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The open ends of a dataset at one moment, by the file that holds their row. */
public final class OpenEnds {
  private final Map<String, List<OpenEnd>> byFile = new HashMap<>();

  public OpenEnds(LogState state) {
    for (OpenEnd end : state.openEnds()) {
      if (end.file() != null) {
        byFile.computeIfAbsent(end.file(), unused -> new ArrayList<>()).add(end);
      }
    }
  }

  /** The keys of the files that hold the open ends of these inputs. */
  public List<String> filesOf(Set<String> inputs) {
    return byFile.entrySet().stream()
        .filter(file -> file.getValue().stream().anyMatch(end -> inputs.contains(end.input())))
        .map(Map.Entry::getKey)
        .toList();
  }

  public List<OpenEnd> in(DataFile file) {
    return byFile.getOrDefault(file.key(), List.of());
  }
}

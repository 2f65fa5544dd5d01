package dev.scrapelake.input;

import dev.scrapelake.store.Locations;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** The files and topics that the {@code --input} arguments name. */
public record Sources(List<FilePattern> files, List<Topics> topics) implements Serializable {

  public static Sources parse(List<String> arguments) {
    List<FilePattern> files = new ArrayList<>();
    List<Topics> topics = new ArrayList<>();
    for (String argument : arguments) {
      if (argument.startsWith(Topics.SCHEME)) {
        topics.add(Topics.parse(argument));
      } else {
        files.add(new FilePattern(Locations.absolute(argument)));
      }
    }
    return new Sources(files, topics);
  }
}

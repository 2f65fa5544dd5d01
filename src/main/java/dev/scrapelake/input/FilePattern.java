package dev.scrapelake.input;

import dev.scrapelake.UserError;
import dev.scrapelake.store.Locations;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A file, a folder or a glob, as an absolute path or an S3 URI. */
public record FilePattern(String text) implements Serializable {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** The files that it names now. A name that exists is taken as it is, wildcards and all. */
  List<ListedFile> list(InputStores stores) throws IOException {
    ListedFile file = stores.stat(text);
    if (file != null) {
      return List.of(file);
    }
    Matcher wildcard = wildcards();
    List<ListedFile> inFolder = below(text, stores.list(text, Integer.MAX_VALUE), path -> true);
    if (!inFolder.isEmpty() || !wildcard.find()) {
      return inFolder;
    }
    String folder = text.substring(0, text.lastIndexOf('/', wildcard.start()));
    String glob = text.substring(folder.length() + 1);
    if (folder.equals("s3:/")) {
      throw new UserError("The bucket's name in " + text + " cannot have wildcards.");
    }
    // A glob that ends in a wildcard can name folders, as in a shell. One such as *.jl needs no
    // deeper look.
    boolean deep = glob.contains("**") || !glob.matches(".*\\.[\\w{},.]+");
    PathMatcher matcher = matcher(glob);
    return below(
        folder,
        stores.list(
            folder.isEmpty() ? "/" : folder, deep ? Integer.MAX_VALUE : glob.split("/", -1).length),
        path -> {
          Path part = Path.of(path);
          while (deep && !matcher.matches(part) && part.getParent() != null) {
            part = part.getParent();
          }
          return matcher.matches(part);
        });
  }

  /** Finds the wildcards after the last folder that exists, whose own name may have brackets. */
  private Matcher wildcards() {
    int literal = Locations.isS3(text) ? 0 : text.lastIndexOf('/');
    while (literal > 0 && !Files.isDirectory(Path.of(text.substring(0, literal)))) {
      literal = text.lastIndexOf('/', literal - 1);
    }
    return WILDCARD.matcher(text).region(literal, text.length());
  }

  /**
   * Whether files that it names can appear later: below an S3 prefix, or by a glob in a folder that
   * exists.
   */
  boolean canMatchLater() {
    Matcher wildcard = wildcards();
    return Locations.isS3(text)
        || (wildcard.find() && text.lastIndexOf('/', wildcard.start()) == wildcard.regionStart());
  }

  private PathMatcher matcher(String glob) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    } catch (PatternSyntaxException e) {
      throw new UserError(
          text + " does not exist, and is not a valid glob: " + e.getDescription() + ".", e);
    }
  }

  private static List<ListedFile> below(
      String folder, List<ListedFile> files, Predicate<String> wanted) {
    List<ListedFile> kept = new ArrayList<>();
    for (ListedFile file : files) {
      String path = file.uri().substring(folder.length());
      // Tools keep their own files under such names: .git, .DS_Store, __MACOSX, __metadata__.json.
      if (!path.contains("/.") && !path.contains("/__") && wanted.test(path.substring(1))) {
        kept.add(file);
      }
    }
    return kept;
  }
}

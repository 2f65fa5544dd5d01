package dev.scrapelake.input;

import dev.scrapelake.ByteSource;
import dev.scrapelake.UserError;
import dev.scrapelake.store.Locations;
import dev.scrapelake.store.Store;
import dev.scrapelake.store.StoredFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reaches input files by their URI, on disk and in any bucket. Thread-safe. */
public final class InputStores implements AutoCloseable {
  private static final Pattern OWN_FILE =
      Pattern.compile("(?s)meta/.*|(data|rejects)/.*\\.parquet");

  private final Function<String, Store> opener;
  private final Map<String, Store> stores = new ConcurrentHashMap<>();

  /** {@code opener} is given the root of the disk or of a bucket. */
  public InputStores(Function<String, Store> opener) {
    this.opener = opener;
  }

  /**
   * The files that the patterns name, each once and in order, less those of the dataset itself.
   * Local files go by their real path, so that a link such as {@code latest.jl} adds nothing.
   */
  public List<ListedFile> list(List<FilePattern> patterns, @Nullable String dataset)
      throws IOException {
    String root = dataset == null ? null : realPath(dataset) + "/";
    Map<String, String> realFolders = new HashMap<>();
    Map<String, ListedFile> files = new HashMap<>();
    for (FilePattern pattern : patterns) {
      for (ListedFile file : pattern.list(this)) {
        String uri = realFile(file.uri(), realFolders);
        if (root == null
            || !uri.startsWith(root)
            || !OWN_FILE.matcher(uri.substring(root.length())).matches()) {
          files.put(uri, new ListedFile(uri, file.size(), file.modified()));
        }
      }
    }
    List<ListedFile> sorted = new ArrayList<>(files.values());
    sorted.sort(Comparator.comparing(ListedFile::uri));
    return sorted;
  }

  /**
   * Resolving a path takes a system call for each folder in it, so each folder is resolved once.
   */
  private static String realFile(String uri, Map<String, String> realFolders) throws IOException {
    if (Locations.isS3(uri) || Files.isSymbolicLink(Path.of(uri))) {
      return realPath(uri);
    }
    int name = uri.lastIndexOf('/');
    String folder = uri.substring(0, name);
    String real = realFolders.get(folder);
    if (real == null) {
      real = folder.isEmpty() ? folder : realPath(folder);
      realFolders.put(folder, real);
    }
    return real.equals(folder) ? uri : real + uri.substring(name);
  }

  /**
   * Fails unless each pattern names something.
   *
   * @param mayComeLater whether an empty folder, prefix or glob is in order
   */
  public void check(List<FilePattern> patterns, boolean mayComeLater) throws IOException {
    for (FilePattern pattern : patterns) {
      String text = pattern.text();
      boolean local = !Locations.isS3(text);
      if (local && Files.isDirectory(Path.of(text))) {
        continue;
      } else if (local && Files.exists(Path.of(text)) && !Files.isRegularFile(Path.of(text))) {
        throw new UserError(
            text
                + " is a pipe or a device, which cannot be read again after a failure. Save it to a file first.");
      } else if (local && Files.exists(Path.of(text)) && !Files.isReadable(Path.of(text))) {
        throw new AccessDeniedException(text);
      }
      boolean awaited = mayComeLater && pattern.canMatchLater();
      if (pattern.list(this).isEmpty() && !awaited) {
        throw new UserError("There is no file at " + text + ". Check --input.");
      }
    }
  }

  private static String realPath(String uri) throws IOException {
    try {
      return Locations.isS3(uri) ? uri : Path.of(uri).toRealPath().toString();
    } catch (NoSuchFileException e) {
      return uri;
    }
  }

  List<ListedFile> list(String folder, int depth) throws IOException {
    String root = root(folder);
    String prefix = root.endsWith("/") ? root : root + "/";
    return store(folder).list(key(folder), depth).stream()
        .map(file -> new ListedFile(prefix + file.key(), file.size(), file.modified()))
        .toList();
  }

  public @Nullable ListedFile stat(String uri) throws IOException {
    StoredFile file = key(uri).isEmpty() ? null : store(uri).stat(key(uri));
    return file == null ? null : new ListedFile(uri, file.size(), file.modified());
  }

  /** The first {@code size} bytes of a file. */
  public ByteSource source(String uri, long size) {
    return store(uri).source(key(uri), size);
  }

  /** How many files are worth reading at once. */
  public int concurrency() {
    return stores.values().stream().mapToInt(Store::concurrency).max().orElse(1);
  }

  private Store store(String uri) {
    return stores.computeIfAbsent(root(uri), opener);
  }

  private static String root(String uri) {
    if (!Locations.isS3(uri)) {
      return "/";
    }
    int slash = uri.indexOf('/', "s3://".length());
    return slash < 0 ? uri : uri.substring(0, slash);
  }

  private static String key(String uri) {
    int start = Locations.isS3(uri) ? root(uri).length() + 1 : 1;
    return uri.substring(Math.min(start, uri.length()));
  }

  @Override
  public void close() {
    stores.values().forEach(Store::close);
  }
}

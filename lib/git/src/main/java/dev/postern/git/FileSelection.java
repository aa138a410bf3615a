package dev.postern.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses which changed files to keep when not all of them fit, so that build output does not displace an edit. */
public final class FileSelection {
    /** Work that exceeds this limit or the next could never be compressed to the size limit of kept work. */
    private static final int MAX_FILES = 10_000;

    private static final long MAX_BYTES = 64L << 20;

    /** A folder that gained more files than this probably holds dependencies or generated files. */
    private static final int CROWDED_FOLDER_FILES = 200;

    public interface ChangedFile {
        String path();

        boolean isNew();

        long size();
    }

    private FileSelection() {}

    /**
     * Returns the files to keep, the most valuable first: changed files before new ones, small before large, and those
     * in crowded folders last.
     */
    public static <T extends ChangedFile> List<T> worthKeeping(Collection<T> files) {
        Map<String, Integer> newFilesByFolder = new HashMap<>();
        files.stream()
                .filter(ChangedFile::isNew)
                .flatMap(FileSelection::folders)
                .forEach(folder -> newFilesByFolder.merge(folder, 1, Integer::sum));
        Map<Long, List<T>> byCrowding = files.stream()
                .collect(Collectors.groupingBy(
                        file -> crowding(file, newFilesByFolder), TreeMap::new, Collectors.toList()));
        List<T> chosen = new ArrayList<>();
        long bytes = 0;
        for (List<T> group : byCrowding.values()) {
            // Only a part of a crowded folder would be useless, so it is kept whole or not at all.
            if (group.getFirst().isNew() && chosen.size() + group.size() > MAX_FILES) {
                break;
            }
            group.sort(Comparator.comparingLong(ChangedFile::size));
            for (T file : group) {
                if (chosen.size() < MAX_FILES
                        && file.path().getBytes(UTF_8).length <= WorkLimits.PATH_BYTES
                        && bytes + file.size() <= MAX_BYTES) {
                    chosen.add(file);
                    bytes += file.size();
                }
            }
        }
        return chosen;
    }

    /** Returns the paths of the files that were not chosen, the largest file first. */
    public static <T extends ChangedFile> List<String> leftOut(Collection<T> files, Set<T> chosen) {
        return files.stream()
                .filter(file -> !chosen.contains(file))
                .sorted(Comparator.comparingLong(ChangedFile::size).reversed())
                .map(ChangedFile::path)
                .distinct()
                .toList();
    }

    public static String omission(List<String> paths) {
        return "left out to stay within the limit of " + MAX_FILES + " files and " + (MAX_BYTES >> 20) + " MiB: "
                + Text.shortList(paths);
    }

    private static long crowding(ChangedFile file, Map<String, Integer> newFilesByFolder) {
        return file.isNew()
                ? folders(file)
                        .filter(folder -> newFilesByFolder.getOrDefault(folder, 0) > CROWDED_FOLDER_FILES)
                        .count()
                : -1;
    }

    /**
     * Returns each folder above the file. Its own folder is listed again with a final slash, so that the files directly
     * in a folder get a count of their own.
     */
    private static Stream<String> folders(ChangedFile file) {
        String path = "/" + file.path();
        return Stream.concat(
                IntStream.range(0, path.length())
                        .filter(at -> path.charAt(at) == '/')
                        .mapToObj(at -> path.substring(0, at)),
                Stream.of(path.substring(0, path.lastIndexOf('/') + 1)));
    }
}

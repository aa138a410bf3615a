package dev.postern.supervisor.guidance;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the folders of a clone that may have guidance. It reads the git index, which is far quicker than a walk. */
final class GuidanceFolders {
    private static final int MAX_FOLDERS = 1_000;

    /** A file with one of these names marks its folder. So does anything in a hidden folder with one of these names. */
    private static final Set<String> MARKERS = Stream.of(
                    InstructionFile.NAMES, List.of(InstructionFile.OPENCODE_NAME), SkillFiles.CLI_FOLDERS)
            .flatMap(List::stream)
            .collect(toSet());

    private GuidanceFolders() {}

    /** Returns the root, and then the other folders from the top down. */
    static List<Path> find(ConfinedFolder clone) throws IOException {
        NavigableSet<Path> folders =
                new TreeSet<>(comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()));
        folders.add(clone.root());
        GitIndex.forEach(clone.root().resolve(".git/index"), entry -> {
            markedFolder(entry).map(folder -> clone.root().resolve(folder)).ifPresent(folders::add);
            if (folders.size() > MAX_FOLDERS) {
                folders.pollLast();
            }
        });
        return List.copyOf(folders);
    }

    /** The index lists no files of a submodule, so its top folder always counts. */
    private static Optional<String> markedFolder(GitIndex.Entry entry) {
        String path = entry.path();
        for (int start = 0; start < path.length(); ) {
            int slash = path.indexOf('/', start);
            int end = slash < 0 ? path.length() : slash;
            if ((slash < 0 || path.charAt(start) == '.') && MARKERS.contains(path.substring(start, end))) {
                return Optional.of(path.substring(0, start));
            }
            start = end + 1;
        }
        return entry.isSubmodule() ? Optional.of(path) : Optional.empty();
    }
}

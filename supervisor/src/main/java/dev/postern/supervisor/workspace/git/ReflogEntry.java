package dev.postern.supervisor.workspace.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;

/**
 * One move of a ref.
 *
 * @param action git's description of the move, such as "commit (amend): Fix the test"
 */
public record ReflogEntry(ObjectId from, ObjectId to, String action) {
    /** Returns the entries, oldest first. A line has the two ids, an identity, a tab and the action. */
    public static List<ReflogEntry> read(Path file) throws IOException {
        return WorkTree.read(file)
                .lines()
                .map(line -> line.split(" ", 3))
                .filter(fields -> fields.length == 3 && ObjectId.isId(fields[0]) && ObjectId.isId(fields[1]))
                .map(fields -> new ReflogEntry(
                        ObjectId.fromString(fields[0]),
                        ObjectId.fromString(fields[1]),
                        fields[2].substring(fields[2].indexOf('\t') + 1)))
                .toList();
    }

    /** Returns the entries of all reflogs in a folder. */
    public static List<ReflogEntry> readAll(Path folder) throws IOException {
        List<ReflogEntry> entries = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted().toList()) {
                    entries.addAll(read(file));
                }
            }
        }
        return entries;
    }
}

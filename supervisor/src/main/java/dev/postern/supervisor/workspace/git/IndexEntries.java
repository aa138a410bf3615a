package dev.postern.supervisor.workspace.git;

import dev.postern.git.TreeDiff;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.eclipse.jgit.lib.ObjectId;

/** Reads the index through git, which knows all of its extensions. */
public final class IndexEntries {
    private IndexEntries() {}

    public static Map<RawPath, TreeDiff.Entry> read(IsolatedGit git, BiPredicate<RawPath, TreeDiff.Entry> wanted)
            throws IOException {
        Map<RawPath, TreeDiff.Entry> entries = new LinkedHashMap<>();
        for (String line : git.runAndSplit(List.of(), "ls-files", "--stage", "-z")) {
            String[] fields = line.split("[ \t]", 4);
            RawPath path = new RawPath(fields[3]);
            TreeDiff.Entry entry = new TreeDiff.Entry(Integer.parseInt(fields[0], 8), ObjectId.fromString(fields[1]));
            if (wanted.test(path, entry)) {
                entries.put(path, entry);
            }
        }
        return entries;
    }
}

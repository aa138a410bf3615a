package dev.postern.supervisor.workspace.edits;

import dev.postern.git.ConflictMarkers;
import dev.postern.git.TreeDiff;
import dev.postern.supervisor.workspace.git.IndexEntries;
import dev.postern.supervisor.workspace.git.IsolatedGit;
import dev.postern.supervisor.workspace.git.RawPath;
import dev.postern.supervisor.workspace.git.StatusEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;

/** Distinguishes an unresolved conflict from one that the agent resolved but did not stage. */
record UnresolvedConflicts(IsolatedGit git, ObjectReader reader) {
    /** Returns the unresolved paths. Call it after the snapshot, which puts each file into the index. */
    List<String> find(List<StatusEntry> entries) throws IOException {
        List<StatusEntry> unmerged = entries.stream()
                .filter(entry -> entry.change() == StatusEntry.Change.UNMERGED && entry.changedAt() != null)
                .toList();
        if (unmerged.isEmpty()) {
            return List.of();
        }
        List<RawPath> paths = unmerged.stream().map(StatusEntry::rawPath).toList();
        Set<RawPath> wanted = Set.copyOf(paths);
        Map<RawPath, TreeDiff.Entry> index = IndexEntries.read(git, (path, _) -> wanted.contains(path));
        // Git prints three fields for each path: the path, the attribute and its value.
        List<String> drivers = git.runAndSplit(paths, "check-attr", "-z", "--stdin", "merge");
        List<String> unresolved = new ArrayList<>();
        for (int i = 0; i < unmerged.size(); i++) {
            TreeDiff.Entry file = index.get(paths.get(i));
            if (file == null || isUnresolved(unmerged.get(i).stages(), file, drivers.get(3 * i + 2))) {
                unresolved.add(unmerged.get(i).path());
            }
        }
        return unresolved;
    }

    /** Where git cannot write markers, it leaves our version of the file, or the only version that exists. */
    private boolean isUnresolved(List<ObjectId> stages, TreeDiff.Entry file, String driver) throws IOException {
        if (stages.contains(ObjectId.zeroId()) && stages.contains(file.id())) {
            return true;
        }
        String text = ConflictMarkers.text(reader, file);
        boolean hadNoMarkers =
                text.isEmpty() || text.indexOf('\0') >= 0 || driver.equals("unset") || driver.equals("binary");
        if (stages.contains(file.id())) {
            return hadNoMarkers && file.id().equals(stages.getFirst());
        }
        Set<String> committed = new HashSet<>();
        for (ObjectId stage : stages) {
            if (file.hasContent() && reader.has(stage)) {
                ConflictMarkers.in(ConflictMarkers.text(reader, new TreeDiff.Entry(file.mode(), stage)))
                        .forEach(known -> committed.add(known.text()));
            }
        }
        return ConflictMarkers.in(text).stream().anyMatch(conflict -> !committed.contains(conflict.text()));
    }
}

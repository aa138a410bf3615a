package dev.postern.git;

import static dev.postern.git.TreeDiff.Entry.ABSENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.TreeFormatter;
import org.eclipse.jgit.treewalk.CanonicalTreeParser;
import org.eclipse.jgit.util.RawParseUtils;

/** Applies the changes between two trees to a third, whole files at a time. It reads only the folders that changed. */
public final class TreeOverlay {

    /** Decides what becomes of each file that was added or changed. */
    public interface FileFilter {
        FileFilter UNCHANGED = (_, file) -> Optional.of(file);

        /** Returns the entry to write, or empty to leave that change out. */
        Optional<TreeDiff.Entry> apply(String path, TreeDiff.Entry file) throws IOException;
    }

    /** It counts files and folders, and is above what kept work may change. A few nested trees can name billions. */
    private static final int MAX_CHANGES = 5 * WorkLimits.CHANGED_PATHS;

    /** This is the longest path that Linux allows. It also bounds the depth of the recursion. */
    private static final int MAX_PATH_BYTES = 4096;

    private final ObjectReader reader;
    private final ObjectInserter inserter;
    private final FileFilter filter;
    private boolean overwrote;
    private int changes;

    public TreeOverlay(ObjectReader reader, ObjectInserter inserter, FileFilter filter) {
        this.reader = reader;
        this.inserter = inserter;
        this.filter = filter;
    }

    public ObjectId apply(ObjectId before, ObjectId after, ObjectId onto) throws IOException {
        TreeDiff.Entry root = entry("", folder(before), folder(after), folder(onto));
        return root.equals(ABSENT) ? inserter.insert(new TreeFormatter()) : root.id();
    }

    /** Whether a change replaced another one that the third tree had at the same path. */
    public boolean overwrote() {
        return overwrote;
    }

    /** @param path with each byte as one char, since a name need not be text */
    private TreeDiff.Entry entry(String path, TreeDiff.Entry before, TreeDiff.Entry after, TreeDiff.Entry onto)
            throws IOException {
        if (after.equals(before) || after.equals(onto)) {
            return onto;
        }
        WorkLimits.check(++changes, MAX_CHANGES, "the number of changed paths");
        WorkLimits.check(path.length(), MAX_PATH_BYTES, "the length of a path");
        boolean folderWasDeleted = after.equals(ABSENT) && before.is(FileMode.TYPE_TREE);
        if (after.is(FileMode.TYPE_TREE) || folderWasDeleted) {
            overwrote |= !onto.equals(before) && !onto.equals(ABSENT) && !onto.is(FileMode.TYPE_TREE);
            return folder(path, children(before), children(after), children(onto));
        }
        overwrote |= !onto.equals(before);
        return after.equals(ABSENT)
                ? ABSENT
                : filter.apply(RawParseUtils.decode(path.getBytes(ISO_8859_1)), after)
                        .orElse(onto);
    }

    private TreeDiff.Entry folder(
            String path,
            Map<String, TreeDiff.Entry> before,
            Map<String, TreeDiff.Entry> after,
            Map<String, TreeDiff.Entry> onto)
            throws IOException {
        // Git sorts a folder as if its name ended in a slash.
        Map<String, TreeDiff.Entry> sorted = new TreeMap<>();
        for (String name :
                Stream.concat(after.keySet().stream(), onto.keySet().stream()).collect(toSet())) {
            TreeDiff.Entry child = entry(
                    path.isEmpty() ? name : path + "/" + name,
                    before.getOrDefault(name, ABSENT),
                    after.getOrDefault(name, ABSENT),
                    onto.getOrDefault(name, ABSENT));
            if (!child.equals(ABSENT)) {
                sorted.put(child.is(FileMode.TYPE_TREE) ? name + "/" : name, child);
            }
        }
        TreeFormatter tree = new TreeFormatter();
        sorted.forEach((name, child) ->
                tree.append(name.replace("/", "").getBytes(ISO_8859_1), FileMode.fromBits(child.mode()), child.id()));
        return sorted.isEmpty() ? ABSENT : folder(inserter.insert(tree));
    }

    private static TreeDiff.Entry folder(ObjectId tree) {
        return new TreeDiff.Entry(FileMode.TYPE_TREE, tree);
    }

    private Map<String, TreeDiff.Entry> children(TreeDiff.Entry parent) throws IOException {
        Map<String, TreeDiff.Entry> children = new HashMap<>();
        if (parent.is(FileMode.TYPE_TREE) && !parent.id().equals(Constants.EMPTY_TREE_ID)) {
            for (CanonicalTreeParser tree = new CanonicalTreeParser(null, reader, parent.id());
                    !tree.eof();
                    tree.next(1)) {
                children.put(
                        new String(tree.getEntryPathBuffer(), 0, tree.getEntryPathLength(), ISO_8859_1),
                        new TreeDiff.Entry(tree.getEntryRawMode(), tree.getEntryObjectId()));
            }
        }
        return children;
    }
}

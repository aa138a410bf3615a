package dev.postern.supervisor.workspace.commits;

import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.StartState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * Finds the commits that no ref or reflog reaches any more, for example after a linked working tree was removed. It can
 * find them because git writes each new object to a file of its own.
 */
public final class LooseCommits {
    private static final int MAX_OBJECTS = 20_000;

    /** Each {@code git stash pop} leaves commits with these subjects behind. */
    private static final Pattern STASH_SUBJECT =
            Pattern.compile("(WIP on|On|index on|untracked files on) (\\S+|\\(no branch\\)): .*");

    private LooseCommits() {}

    public static List<Tip> find(StartState start, Committer committer) throws IOException {
        List<ObjectId> objects;
        Path folder = start.workTree().commonFolder().resolve(Constants.OBJECTS);
        try (Stream<Path> files =
                Files.find(folder, 2, (_, file) -> file.lastModifiedTime().compareTo(start.time()) >= 0)) {
            objects = files.map(file -> folder.relativize(file).toString().replace("/", ""))
                    .filter(ObjectId::isId)
                    .limit(MAX_OBJECTS)
                    .sorted()
                    .map(ObjectId::fromString)
                    .toList();
        }
        List<Tip> tips = new ArrayList<>();
        try (RevWalk walk = new RevWalk(committer.repository())) {
            for (ObjectId id : objects) {
                if (!committer.written().contains(id)
                        && isCommit(walk.getObjectReader(), id)
                        && !STASH_SUBJECT
                                .matcher(walk.parseCommit(id).getFirstMessageLine())
                                .matches()) {
                    tips.add(new Tip(id, Tip.DISCARDED_NAME, Tip.Kind.DISCARDED));
                }
            }
        }
        return tips;
    }

    /**
     * Checks the size first, to avoid reading large files. A git process that was killed may have left a damaged
     * object.
     */
    private static boolean isCommit(ObjectReader reader, ObjectId id) {
        try {
            return reader.getObjectSize(id, ObjectReader.OBJ_ANY) < 64 << 10
                    && reader.open(id).getType() == Constants.OBJ_COMMIT;
        } catch (IOException _) {
            return false;
        }
    }
}

package dev.postern.supervisor.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.Repositories;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;

/**
 * A folder that git has checked out.
 *
 * @param gitFolder holds its HEAD, its index and the state of an operation in progress
 * @param commonFolder holds the objects and the branches, which linked working trees share
 */
public record WorkTree(Path directory, Path gitFolder, Path commonFolder) {
    private static final String GIT_FILE_PREFIX = "gitdir: ";
    private static final int MAX_STATE_BYTES = 8 << 20;

    public static WorkTree ofClone(Path directory) {
        Path gitFolder = directory.resolve(Constants.DOT_GIT);
        return new WorkTree(directory, gitFolder, gitFolder);
    }

    /** Returns the submodule or the nested repository in a folder; empty if the folder is neither. */
    public static Optional<WorkTree> at(Path directory) throws IOException {
        Path dotGit = directory.resolve(Constants.DOT_GIT);
        String link = read(dotGit);
        Path gitFolder = link.startsWith(GIT_FILE_PREFIX)
                ? directory.resolve(link.substring(GIT_FILE_PREFIX.length())).normalize()
                : dotGit;
        return Files.isRegularFile(gitFolder.resolve(Constants.HEAD))
                ? Optional.of(new WorkTree(
                        directory,
                        gitFolder,
                        gitFolder.resolve(read(gitFolder.resolve("commondir"))).normalize()))
                : Optional.empty();
    }

    /**
     * Returns this working tree and those that {@code git worktree add} created, whose folders may have been deleted.
     */
    public List<WorkTree> withLinked() throws IOException {
        List<WorkTree> trees = new ArrayList<>(List.of(this));
        if (Files.isDirectory(commonFolder.resolve("worktrees"))) {
            try (Stream<Path> linked = Files.list(commonFolder.resolve("worktrees"))) {
                for (Path folder : linked.sorted().toList()) {
                    trees.add(new WorkTree(
                            folder.resolve(read(folder.resolve("gitdir")))
                                    .resolveSibling("")
                                    .normalize(),
                            folder,
                            commonFolder));
                }
            }
        }
        return trees;
    }

    public Repository open() throws IOException {
        return Repositories.open(gitFolder, commonFolder);
    }

    /** Empty on a branch that has no commit yet. */
    public Optional<ObjectId> head(Repository shared) throws IOException {
        String head = state(Constants.HEAD);
        return ObjectId.isId(head)
                ? Optional.of(ObjectId.fromString(head))
                : Optional.ofNullable(shared.exactRef(head.replaceFirst("^ref: ", "")))
                        .map(Ref::getObjectId);
    }

    /** The other parents of a merge that has not been committed. */
    public List<ObjectId> mergeHeads() throws IOException {
        return commitsIn(Constants.MERGE_HEAD);
    }

    public Optional<ObjectId> cherryPickHead() throws IOException {
        return commitsIn(Constants.CHERRY_PICK_HEAD).stream().findFirst();
    }

    /** Returns what {@code --autostash} has stashed until the operation in progress ends. */
    public List<ObjectId> autostashes() throws IOException {
        List<ObjectId> stashes = new ArrayList<>();
        for (String file : List.of("MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash")) {
            stashes.addAll(commitsIn(file));
        }
        return stashes;
    }

    public boolean isRebasing() {
        return Files.exists(gitFolder.resolve("rebase-merge"))
                || Files.exists(gitFolder.resolve("rebase-apply/rebasing"));
    }

    /** How many steps of a rebase, a cherry-pick, a revert or {@code git am} come after the one at which it stopped. */
    public long stepsLeft() throws IOException {
        long patches = number("rebase-apply/last") - number("rebase-apply/next");
        return steps("rebase-merge/git-rebase-todo") + Math.max(0, steps("sequencer/todo") - 1) + Math.max(0, patches);
    }

    private long steps(String file) throws IOException {
        return state(file)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .count();
    }

    private long number(String file) throws IOException {
        String text = state(file);
        return text.matches("\\d{1,9}") ? Long.parseLong(text) : 0;
    }

    private List<ObjectId> commitsIn(String file) throws IOException {
        return state(file)
                .lines()
                .filter(ObjectId::isId)
                .map(ObjectId::fromString)
                .toList();
    }

    private String state(String file) throws IOException {
        return read(gitFolder.resolve(file));
    }

    /** Returns an empty string for anything but a regular file, since reading a FIFO would block forever. */
    public static String read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_STATE_BYTES), UTF_8).strip();
        }
    }
}

package dev.postern.supervisor.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.confinement.ProcessStarter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.util.FileUtils;

/**
 * The workspace as init left it. The agent's work is what differs from this.
 *
 * @param commit the commit that the agent starts from
 * @param refs the forge's branches and tags
 * @param otherClones by folder, the commit that each of the recipe's other repos has checked out
 * @param time when the agent started, by the clock of the clone's file system
 * @param sentinelFile a file that the supervisor put into the git folder, to detect that the folder was replaced
 */
public record StartState(
        WorkTree workTree,
        ObjectId commit,
        ObjectId baseTip,
        Map<String, ObjectId> refs,
        Map<Path, Optional<ObjectId>> otherClones,
        String config,
        FileTime time,
        Path sentinelFile,
        PodPaths paths,
        ProcessStarter starter) {
    public static StartState read(
            WorkTree workTree, Repository repository, InitResult initResult, PodPaths paths, ProcessStarter starter)
            throws IOException {
        Map<Path, Optional<ObjectId>> otherClones = new LinkedHashMap<>();
        for (String folder : initResult.otherClones()) {
            WorkTree other = WorkTree.ofClone(paths.workspace().resolve(folder));
            try (Repository opened = other.open()) {
                otherClones.put(other.directory(), other.head(opened));
            }
        }
        Path sentinelFile = Files.createTempFile(workTree.gitFolder(), "postern-", "");
        FileTime time = Files.getLastModifiedTime(sentinelFile);

        Checkout checkout = requireNonNull(initResult.checkout());
        return new StartState(
                workTree,
                ObjectId.fromString(checkout.start()),
                ObjectId.fromString(checkout.baseTip()),
                forgeRefs(repository),
                otherClones,
                WorkTree.read(workTree.gitFolder().resolve("config")),
                time,
                sentinelFile,
                paths,
                starter);
    }

    public static Map<String, ObjectId> forgeRefs(Repository repository) throws IOException {
        Map<String, ObjectId> refs = new HashMap<>();
        for (Ref ref : repository.getRefDatabase().getRefsByPrefix(Constants.R_REMOTES, Constants.R_TAGS)) {
            Optional.ofNullable(ref.getObjectId()).ifPresent(id -> refs.put(ref.getName(), id));
        }
        return refs;
    }

    /** Returns this state with the present as the time at which the agent starts. */
    public StartState fromNow() throws IOException {
        FileTime now = Files.getLastModifiedTime(Files.writeString(sentinelFile, "\n"));
        return new StartState(workTree, commit, baseTip, refs, otherClones, config, now, sentinelFile, paths, starter);
    }

    public List<ObjectId> published() {
        return Stream.concat(Stream.of(commit, baseTip), refs.values().stream()).toList();
    }

    public IsolatedGit git(WorkTree tree, Repository repository) throws IOException {
        return new IsolatedGit(tree, tree.head(repository), config, paths.outbox(), starter);
    }

    /** Returns git's status, or no entries if the agent touched none of the files in it. */
    public List<StatusEntry> status(IsolatedGit git, Repository repository, TreeBombs bombs) throws IOException {
        Optional<ObjectId> head = git.tree().head(repository);
        if (head.isPresent()) {
            bombs.check(repository.parseCommit(head.get()).getTree());
        }
        List<StatusEntry> entries = StatusEntry.read(git);
        return entries.stream().anyMatch(entry -> entry.touchedSince(time)) ? entries : List.of();
    }

    /** JGit refuses to work under a configuration that it cannot parse. */
    public void restoreConfig() throws IOException {
        if (!Files.isDirectory(workTree.gitFolder(), NOFOLLOW_LINKS) || !Files.exists(sentinelFile)) {
            throw new IOException(
                    "the clone's .git has been removed or replaced, so the agent's commits cannot be read; tell the agent to work in the existing clone");
        }
        Path file = workTree.gitFolder().resolve("config");
        if (!Files.isRegularFile(file) || !isValid(WorkTree.read(file))) {
            FileUtils.delete(file.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
            Files.writeString(file, config + "\n", StandardOpenOption.CREATE_NEW);
        }
    }

    private static boolean isValid(String settings) {
        try {
            new Config().fromText(settings);
            return true;
        } catch (ConfigInvalidException _) {
            return false;
        }
    }
}

package dev.postern.supervisor.workspace;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import dev.postern.git.NewCommits;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.workspace.edits.EmptiedFiles;
import dev.postern.supervisor.workspace.edits.UncommittedWork;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;

/** The clone whose commits go to the courier. Create it before the agent starts, and use it from one thread at a time. */
public final class DeliveredClone implements AutoCloseable {
    private final Repository repository;
    private final Committer committer;
    private final Outbox outbox;
    private final WorkBundler bundler;
    private final Set<Path> watchedFiles;
    private final Set<ObjectId> refused = ConcurrentHashMap.newKeySet();
    private final List<Path> conflicts;
    private StartState start;

    /** @param watchedFiles the files of {@code output.watch} */
    public DeliveredClone(
            Path directory,
            InitResult initResult,
            Author author,
            Set<Path> watchedFiles,
            PodPaths paths,
            ProcessStarter starter)
            throws IOException {
        WorkTree workTree = WorkTree.ofClone(directory);
        this.repository = workTree.open();
        this.start = StartState.read(workTree, repository, initResult, paths, starter);
        this.committer = new Committer(repository, new PersonIdent(author.name(), author.email()));
        this.outbox = new Outbox(repository, paths, List.of(start.commit(), start.baseTip()));
        this.bundler =
                new WorkBundler(start, requireNonNull(initResult.checkout()).branch(), committer, outbox, refused);
        this.watchedFiles = watchedFiles;
        this.conflicts = Optional.ofNullable(initResult.merge()).stream()
                .flatMap(merge -> merge.conflicts().stream())
                .map(directory::resolve)
                .filter(file -> !EmptiedFiles.isEmpty(file))
                .toList();
    }

    /** Call this in a run with an archive, which has room for work that a Secret does not. */
    public void keepLargeWork() {
        outbox.keepLargeWork();
    }

    /** Call this after the recipe's setup, so that the files that the setup changed do not count as touched by the agent. */
    public void afterSetup() throws RunFailure, IOException {
        restore();
        if (!start.workTree().head(repository).equals(Optional.of(start.commit()))) {
            throw new RunFailure("the setup made a commit or checked out another, but the agent must start from "
                    + start.commit().name());
        }
        start = start.fromNow();
    }

    /** Whether the run starts from the tip of this branch on the forge. */
    public boolean continues(String branch) {
        return start.commit().equals(start.refs().get(Constants.R_REMOTES + "origin/" + branch));
    }

    /** The agent is told to rewrite these commits, so they do not count as lost when it does. */
    public void markRefused(FoundWork work) throws IOException {
        if (work.commits() != null && work.commits().tip() != null) {
            refused.addAll(NewCommits.find(
                            repository,
                            List.of(ObjectId.fromString(work.commits().tip())),
                            start.published())
                    .commits());
        }
    }

    /** An agent without a shell cannot delete a file, so it withdraws one that it added in an earlier round by emptying it. */
    public void deleteEmptiedFiles(FoundWork earlier) throws IOException {
        if (earlier.edits() != null && earlier.edits().tip() != null) {
            EmptiedFiles.delete(
                    repository,
                    ObjectId.fromString(earlier.edits().tip()),
                    start.workTree().directory());
        }
    }

    /** An agent resolves a conflict in favour of deleting the file by emptying it. */
    public void deleteEmptiedConflicts() throws IOException {
        for (Path file : conflicts) {
            if (EmptiedFiles.isEmpty(file)) {
                Files.delete(file);
            }
        }
    }

    Path gitFolder() {
        return start.workTree().gitFolder();
    }

    /**
     * Bundles as much of the commits as fits into kept work. It reads no working tree, so it is safe while the agent
     * runs.
     */
    FoundWork commits() throws IOException {
        return bundler.bundle(UncommittedWork.NONE, false, false).work();
    }

    /**
     * Runs the steps of a checkpoint once, on a throwaway commit, because the JVM's first pass is many times slower
     * than later ones.
     */
    public void warmUp() throws IOException {
        Json.write(new CourierMessage.Checkpoint(commits(), false));
        ObjectId commit = committer.commit(
                repository.parseCommit(start.commit()).getTree(), List.of(start.commit()), null, "Warm up");
        outbox.writeTrimmed("", commit, Outbox.Prerequisites.NONE);
        outbox.retain(FoundWork.NONE);
    }

    /** Deletes the bundles that the courier no longer needs, now that it has been sent this work. */
    void onSent(FoundWork work) throws IOException {
        outbox.retain(work);
    }

    /** Repairs the clone's configuration. Call it first, once the agent has ended. */
    public void restore() throws IOException {
        start.restoreConfig();
    }

    /** Bundles all of the work. If the working tree cannot be read, the commits are still bundled. */
    public Submission finish(boolean agentSucceeded, boolean deliverEdits, Duration timeForEdits) throws IOException {
        try {
            return bundler.bundle(
                    TimeLimit.call(
                            timeForEdits,
                            "finding uncommitted edits",
                            () -> UncommittedWork.find(start, committer, agentSucceeded && deliverEdits, watchedFiles)),
                    agentSucceeded,
                    deliverEdits);
        } catch (RunFailure e) {
            Submission commits = bundler.bundle(UncommittedWork.NONE, agentSucceeded, false);
            WorkLine edits = WorkLine.withoutBundle("the uncommitted edits", e.explanation());
            return new Submission(commits.work().withEdits(edits), deliverEdits, 0, commits.obstacle());
        }
    }

    @Override
    public void close() {
        repository.close();
    }
}

package dev.postern.supervisor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.postern.git.Repositories;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Marker;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.BundleWriter;
import org.eclipse.jgit.util.FileUtils;

/** The clone whose commits go to the courier. Create it before the agent starts. */
final class DeliveredClone {
    private final Path workTree;
    private final Path config;
    private final byte[] pristineConfig;
    private final ObjectId start;
    private final AgentPlan.Delivery delivery;

    DeliveredClone(Path workTree, String start, AgentPlan.Delivery delivery) throws IOException {
        this.workTree = workTree;
        this.config = workTree.resolve(".git/config");
        this.pristineConfig = Files.readAllBytes(config);
        this.start = ObjectId.fromString(start);
        this.delivery = delivery;
    }

    /** Writes the bundle, if there is anything to bundle, and returns the marker that announces it. */
    Marker handOver(Ending ending, boolean commitEdits, Path bundle) {
        if (ending.exitCode() != 0) {
            return new Marker(ending.exitCode(), null, "", 0, null);
        }
        // On its own thread, because a FIFO planted in the clone blocks its reader for good.
        FutureTask<Marker> task = new FutureTask<>(() -> collect(ending, commitEdits, bundle));
        Thread.ofPlatform().daemon().start(task);
        try {
            return task.get(AgentPlan.BUNDLING.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            return problem(RunFailure.describe(requireNonNullElse(e.getCause(), e)));
        } catch (TimeoutException | InterruptedException _) {
            return problem("it took more than " + AgentPlan.BUNDLING.toSeconds() + " seconds");
        }
    }

    private static Marker problem(String cause) {
        return new Marker(0, null, "", 0, Text.reason("could not bundle the agent's commits: " + cause));
    }

    private Marker collect(Ending ending, boolean commitEdits, Path bundle) throws IOException, GitAPIException {
        restoreConfig();
        try (Repository repository = Repositories.openClone(workTree);
                RevWalk walk = new RevWalk(repository)) {
            RevCommit tip = tip(repository, walk);
            ObjectId commit = commitEdits ? Edits.commit(repository, tip, delivery.author()) : tip;
            int uncommitted = commitEdits ? 0 : Edits.count(repository);
            if (commit.equals(start)) {
                return new Marker(0, null, ending.summary(), uncommitted, null);
            }
            BundleWriter writer = new BundleWriter(repository);
            writer.include(Constants.HEAD, commit);
            writer.assume(walk.parseCommit(start));
            FileUtils.delete(bundle.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
            try (OutputStream out =
                    new BufferedOutputStream(Files.newOutputStream(bundle, StandardOpenOption.CREATE_NEW))) {
                writer.writeBundle(NullProgressMonitor.INSTANCE, out);
            }
            return new Marker(0, commit.name(), ending.summary(), uncommitted, null);
        }
    }

    /** JGit would run the filters that the agent may have configured. */
    private void restoreConfig() throws IOException {
        if (!Files.isDirectory(workTree.resolve(Constants.DOT_GIT), NOFOLLOW_LINKS)) {
            throw new IOException("the clone's .git has been removed or replaced");
        }
        Files.deleteIfExists(config);
        Files.write(config, pristineConfig, StandardOpenOption.CREATE_NEW);
    }

    /** HEAD, unless the agent committed on the run's branch and then went back to look at an older commit. */
    private RevCommit tip(Repository repository, RevWalk walk) throws IOException {
        ObjectId headId = repository.resolve(Constants.HEAD);
        if (headId == null) {
            throw new IOException("the clone's HEAD names no commit");
        }
        RevCommit head = walk.parseCommit(headId);
        Ref branch = repository.exactRef(Constants.R_HEADS + delivery.branches().head());
        RevCommit branchTip = branch == null ? head : walk.parseCommit(branch.getObjectId());
        return walk.isMergedInto(head, branchTip) ? branchTip : head;
    }
}

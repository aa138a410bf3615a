package dev.postern.supervisor;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.postern.git.Bundles;
import dev.postern.git.Limits;
import dev.postern.git.Repositories;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.KeptWork;
import dev.postern.protocol.Marker;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** The clone whose commits go to the courier. Create it before the agent starts. */
final class DeliveredClone {
    private final Path workTree;
    private final Path config;
    private final byte[] pristineConfig;
    private final ObjectId start;
    private final AgentPlan.Delivery delivery;
    private final PodPaths paths;

    /** A HEAD with commits of the agent's that the run's branch lacks, and the reverse. */
    private volatile @Nullable String abandoned;

    DeliveredClone(Path workTree, String start, AgentPlan.Delivery delivery, PodPaths paths) throws IOException {
        this.workTree = workTree;
        this.config = workTree.resolve(".git/config");
        this.pristineConfig = Files.readAllBytes(config);
        this.start = ObjectId.fromString(start);
        this.delivery = delivery;
        this.paths = paths;
    }

    /** Fills the outbox, and returns the marker that announces it. Each step is bounded: a FIFO in the clone blocks its reader for good. */
    Marker handOver(Ending ending, boolean commitEdits) {
        Instant deadline = Instant.now().plus(AgentPlan.BUNDLING);
        ObjectId tip;
        try {
            tip = step(deadline, "bundling the agent's commits", this::bundleCommits);
        } catch (RunFailure e) {
            return new Marker(ending.exitCode(), ending.summary(), Marker.Bundle.failed(e.reason()), null, false, 0);
        }
        Marker.Bundle commits = tip.equals(start) ? null : Marker.Bundle.of(tip.name());
        if (abandoned != null) {
            String problem = "the agent also committed on another line of work, up to " + abandoned
                    + ", and only the run's branch is taken";
            return new Marker(ending.exitCode(), ending.summary(), commits, Marker.Bundle.failed(problem), false, 0);
        }
        // From here on nothing may cost the agent its commits.
        int uncommitted = 0;
        Marker.Bundle leftovers;
        try {
            Edits edits = step(deadline, "finding uncommitted edits", this::edits);
            uncommitted = commitEdits ? 0 : edits.paths().size();
            leftovers = step(
                            deadline,
                            "bundling uncommitted edits",
                            repository -> bundleLeftovers(repository, tip, edits, commitEdits))
                    .orElse(null);
        } catch (RunFailure e) {
            leftovers = Marker.Bundle.failed(e.reason());
        }
        return new Marker(ending.exitCode(), ending.summary(), commits, leftovers, commitEdits, uncommitted);
    }

    private interface Step<T> {
        T run(Repository repository) throws IOException, GitAPIException;
    }

    private <T> T step(Instant deadline, String what, Step<T> step) throws RunFailure {
        return Bounded.call(Duration.between(Instant.now(), deadline), what, () -> {
            restore();
            try (Repository repository = Repositories.openClone(workTree)) {
                return step.run(repository);
            }
        });
    }

    private ObjectId bundleCommits(Repository repository) throws IOException {
        ObjectId tip = tip(repository);
        checkLimits(repository, tip);
        if (!tip.equals(start)) {
            write(repository, tip, paths.bundle(), Limits.BUNDLE_BYTES);
        }
        return tip;
    }

    private Edits edits(Repository repository) throws IOException, GitAPIException {
        return Edits.find(repository, Files.getLastModifiedTime(paths.handover()));
    }

    private Optional<Marker.Bundle> bundleLeftovers(Repository repository, ObjectId tip, Edits edits, boolean toDeliver)
            throws IOException, GitAPIException {
        edits.checkSize(workTree, toDeliver);
        ObjectId snapshot = edits.commit(
                repository,
                tip,
                delivery.author(),
                toDeliver ? "Apply the agent's edits" : "Add what the agent left uncommitted");
        if (snapshot.equals(tip)) {
            return Optional.empty();
        }
        checkLimits(repository, snapshot);
        write(repository, snapshot, paths.leftovers(), toDeliver ? Limits.BUNDLE_BYTES : KeptWork.MAX_BUNDLE_BYTES);
        return Optional.of(Marker.Bundle.of(snapshot.name()));
    }

    /** The courier would refuse these too, but only after we had spent minutes on them. */
    private void checkLimits(Repository repository, ObjectId tip) throws IOException {
        try (ObjectReader reader = repository.newObjectReader()) {
            TreeDiff diff = new TreeDiff(reader);
            diff.checkContent(diff.between(
                    List.of(repository.parseCommit(start).getTree()),
                    repository.parseCommit(tip).getTree()));
        }
    }

    private void write(Repository repository, ObjectId tip, Path bundle, long maxBytes) throws IOException {
        FileUtils.delete(bundle.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
        try (OutputStream out =
                new BufferedOutputStream(Files.newOutputStream(bundle, StandardOpenOption.CREATE_NEW))) {
            Bundles.write(repository, start, tip, out, maxBytes);
        }
    }

    /** JGit would run the filters that the agent may have configured, and would stop at the lock of a git that was killed. */
    private void restore() throws IOException {
        Path gitFolder = workTree.resolve(Constants.DOT_GIT);
        if (!Files.isDirectory(gitFolder, NOFOLLOW_LINKS)) {
            throw new IOException("the clone's .git has been removed or replaced");
        }
        Files.deleteIfExists(gitFolder.resolve("index.lock"));
        Files.deleteIfExists(config);
        Files.write(config, pristineConfig, StandardOpenOption.CREATE_NEW);
    }

    /** The run's branch, unless the agent went on to commit elsewhere. Where it only went to look does not count. */
    private ObjectId tip(Repository repository) throws IOException {
        ObjectId head = repository.resolve(Constants.HEAD);
        if (head == null) {
            throw new IOException("the clone's HEAD names no commit");
        }
        Ref branch = repository.exactRef(Constants.R_HEADS + delivery.branches().head());
        try (RevWalk walk = new RevWalk(repository)) {
            RevCommit headTip = walk.parseCommit(head);
            RevCommit branchTip =
                    walk.parseCommit(branch == null ? start : requireNonNullElse(branch.getObjectId(), start));
            boolean elsewhere = !walk.isMergedInto(headTip, branchTip)
                    && !walk.isMergedIntoAny(
                            headTip, repository.getRefDatabase().getRefsByPrefix(Constants.R_REMOTES));
            boolean diverged = elsewhere && !branchTip.equals(start) && !walk.isMergedInto(branchTip, headTip);
            abandoned = diverged ? headTip.name() : null;
            return (elsewhere && !diverged ? headTip : branchTip).copy();
        }
    }
}

package dev.postern.supervisor.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.common.RunFailure;
import dev.postern.git.Bundles;
import dev.postern.git.NewCommits;
import dev.postern.git.TrimmedBundle;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.PodPaths;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.util.FileUtils;

/** Writes the bundles that the courier reads. The agent can write here too, so the courier trusts none of it. */
final class Outbox {
    private final Repository repository;
    private final PodPaths paths;
    private final List<ObjectId> known;
    private volatile boolean keepsLargeWork;

    /** The bundles that depend on no other bundle, and so can be reused, by the agent's commit. */
    private final Map<ObjectId, WorkLine> written = new ConcurrentHashMap<>();

    /**
     * The commits that a bundle builds on, and does not repeat.
     *
     * @param published commits that the forge has
     * @param sent commits that the courier gets complete in another bundle of the same message
     */
    record Prerequisites(Set<ObjectId> published, List<ObjectId> sent) {
        static final Prerequisites NONE = of(Set.of());

        static Prerequisites of(Set<ObjectId> published) {
            return new Prerequisites(published, List.of());
        }

        Prerequisites withSent(ObjectId commit) {
            return new Prerequisites(published, List.of(commit));
        }
    }

    /** @param known the start commit and the base's tip */
    Outbox(Repository repository, PodPaths paths, List<ObjectId> known) {
        this.repository = repository;
        this.paths = paths;
        this.known = known;
    }

    void keepLargeWork() {
        keepsLargeWork = true;
    }

    /** Writes as much of a line of work as fits into kept work. */
    WorkLine writeTrimmed(String name, ObjectId tip, Prerequisites prerequisites) {
        WorkLine earlier = written.get(tip);
        if (earlier != null && stillExists(earlier)) {
            return new WorkLine(name, earlier.tip(), earlier.problem());
        }
        try {
            WorkLine line = keepsLargeWork && fitsWhole(tip, prerequisites)
                    ? WorkLine.bundled(name, tip.name())
                    : writePart(name, tip, prerequisites);
            if (prerequisites.sent().isEmpty()) {
                written.put(tip, line);
            }
            return line;
        } catch (IOException e) {
            return WorkLine.withoutBundle(name, RunFailure.describe(e));
        }
    }

    private boolean fitsWhole(ObjectId tip, Prerequisites prerequisites) throws IOException {
        try {
            writeWhole(tip, prerequisites);
            return true;
        } catch (IOException _) {
            Files.deleteIfExists(paths.bundle(tip.name()));
            return false;
        }
    }

    private void writeWhole(ObjectId tip, Prerequisites prerequisites) throws IOException {
        checkLimits(tip, prerequisites.published());
        try (OutputStream out = create(tip)) {
            Bundles.write(repository, knownAnd(prerequisites.sent()), List.of(tip), out, WorkLimits.BUNDLE_BYTES);
        }
    }

    private WorkLine writePart(String name, ObjectId tip, Prerequisites prerequisites) throws IOException {
        List<ObjectId> assumed = knownAnd(prerequisites.sent());
        List<ObjectId> excluded = Stream.concat(assumed.stream(), prerequisites.published().stream())
                .toList();
        TrimmedBundle bundle = TrimmedBundle.of(
                repository, assumed, NewCommits.find(repository, List.of(tip), excluded), List.of(tip), 0);
        ObjectId trimmedTip = bundle.tips().getFirst();
        boolean nothingFits = !trimmedTip.equals(tip) && excluded.contains(trimmedTip);
        if (!nothingFits) {
            try (OutputStream out = create(trimmedTip)) {
                out.write(bundle.bytes());
            }
        }
        return new WorkLine(
                name, nothingFits ? null : trimmedTip.name(), bundle.omission().orElse(null));
    }

    /**
     * Writes a whole line of work, for delivery. If it exceeds a limit, the result says so, and the bundle is trimmed.
     */
    WorkLine writeComplete(String name, ObjectId tip, Prerequisites prerequisites) {
        WorkLine earlier = written.get(tip);
        if (earlier != null && earlier.problem() == null && stillExists(earlier)) {
            return WorkLine.bundled(name, tip.name());
        }
        try {
            writeWhole(tip, prerequisites);
            return WorkLine.bundled(name, tip.name());
        } catch (IOException e) {
            WorkLine part = writeTrimmed(name, tip, prerequisites);
            WorkLine refused = new WorkLine(name, part.tip(), RunFailure.describe(e));
            return part.problem() == null || part.problem().equals(refused.problem())
                    ? refused
                    : refused.withProblem(part.problem());
        }
    }

    /** Deletes the bundles that the courier no longer needs, now that it has been sent this. */
    void retain(FoundWork work) throws IOException {
        Set<String> needed = work.tips();
        for (WorkLine line : written.values()) {
            if (line.tip() != null && !needed.contains(line.tip())) {
                Files.deleteIfExists(paths.bundle(line.tip()));
            }
        }
        written.values().removeIf(line -> line.tip() != null && !needed.contains(line.tip()));
    }

    /** The agent may have deleted the bundle to free disk space. */
    private boolean stillExists(WorkLine line) {
        return line.tip() == null || Files.isRegularFile(paths.bundle(line.tip()), NOFOLLOW_LINKS);
    }

    /** The courier would refuse such work too, but only after the supervisor had spent minutes on its bundle. */
    private void checkLimits(ObjectId tip, Collection<ObjectId> published) throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            NewCommits.find(repository, List.of(tip), knownAnd(published))
                    .diffWithinLimits(walk, walk.parseCommit(known.getFirst()));
        }
    }

    private List<ObjectId> knownAnd(Collection<ObjectId> others) {
        return Stream.concat(known.stream(), others.stream()).toList();
    }

    private OutputStream create(ObjectId tip) throws IOException {
        Path bundle = paths.bundle(tip.name());
        FileUtils.delete(bundle.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
        return new BufferedOutputStream(Files.newOutputStream(bundle, StandardOpenOption.CREATE_NEW));
    }
}

package dev.postern.supervisor.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.common.RunFailure;
import dev.postern.git.Bundles;
import dev.postern.git.NewCommits;
import dev.postern.git.TreeDiff;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.util.FileUtils;

/** Writes the bundles that the courier reads. The agent can write here too, so the courier trusts none of it. */
final class Outbox {
    private final Repository repository;
    private final PodPaths paths;
    private final List<ObjectId> known;

    /** By the agent's commit, what was written for it and depends on no other bundle. */
    private final Map<ObjectId, WorkLine> written = new ConcurrentHashMap<>();

    /** @param known the start commit and the base's tip */
    Outbox(Repository repository, PodPaths paths, List<ObjectId> known) {
        this.repository = repository;
        this.paths = paths;
        this.known = known;
    }

    /**
     * As much of a line as could be kept.
     *
     * @param sent commits that the courier has whole from another bundle of the same message
     * @param published as {@link AgentCommits#boundary}
     */
    WorkLine writeTrimmed(String name, ObjectId tip, List<ObjectId> sent, Collection<ObjectId> published) {
        WorkLine earlier = written.get(tip);
        if (earlier != null && stillExists(earlier)) {
            return new WorkLine(name, earlier.tip(), earlier.problem());
        }
        try {
            List<ObjectId> assumed =
                    Stream.concat(known.stream(), sent.stream()).toList();
            NewCommits commits = NewCommits.find(
                    repository,
                    List.of(tip),
                    Stream.concat(assumed.stream(), published.stream()).toList());
            TrimmedBundle bundle = TrimmedBundle.of(repository, assumed, commits, List.of(tip), 0);
            ObjectId end = bundle.tips().getFirst();
            boolean nothingFits = !end.equals(tip) && (assumed.contains(end) || published.contains(end));
            if (!nothingFits) {
                try (OutputStream out = create(end)) {
                    out.write(bundle.bytes());
                }
            }
            WorkLine line = new WorkLine(
                    name, nothingFits ? null : end.name(), bundle.omission().orElse(null));
            if (sent.isEmpty()) {
                written.put(tip, line);
            }
            return line;
        } catch (IOException e) {
            return WorkLine.withoutBundle(name, RunFailure.describe(e));
        }
    }

    /** All of a line, for delivery. If it is past a limit, the result says so, and has as much as could be kept. */
    WorkLine writeComplete(String name, ObjectId tip, List<ObjectId> sent, Collection<ObjectId> published) {
        WorkLine earlier = written.get(tip);
        if (earlier != null && earlier.problem() == null && stillExists(earlier)) {
            return WorkLine.bundled(name, tip.name());
        }
        try {
            checkLimits(tip, published);
            try (OutputStream out = create(tip)) {
                Bundles.write(
                        repository,
                        Stream.concat(known.stream(), sent.stream()).toList(),
                        List.of(tip),
                        out,
                        WorkLimits.BUNDLE_BYTES);
            }
            return WorkLine.bundled(name, tip.name());
        } catch (IOException e) {
            WorkLine part = writeTrimmed(name, tip, sent, published);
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

    /** An agent that frees disk space may have deleted it. */
    private boolean stillExists(WorkLine line) {
        return line.tip() == null || Files.isRegularFile(paths.bundle(line.tip()), NOFOLLOW_LINKS);
    }

    /** The courier would refuse these too, but only after we had spent minutes on them. */
    private void checkLimits(ObjectId tip, Collection<ObjectId> published) throws IOException {
        List<RevCommit> commits = NewCommits.find(
                        repository,
                        List.of(tip),
                        Stream.concat(known.stream(), published.stream()).toList())
                .commits();
        try (RevWalk walk = new RevWalk(repository)) {
            TreeDiff diff = new TreeDiff(walk.getObjectReader());
            List<TreeDiff.Difference> differences = new ArrayList<>();
            for (RevCommit commit : commits) {
                differences.addAll(diff.introducedBy(commit, walk.parseCommit(known.getFirst()), walk));
            }
            diff.checkContent(differences);
        }
    }

    private OutputStream create(ObjectId tip) throws IOException {
        Path bundle = paths.bundle(tip.name());
        FileUtils.delete(bundle.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
        return new BufferedOutputStream(Files.newOutputStream(bundle, StandardOpenOption.CREATE_NEW));
    }
}

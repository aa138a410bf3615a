package dev.postern.supervisor.workspace;

import static java.util.Objects.requireNonNull;

import dev.postern.git.OwnCommits;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.supervisor.workspace.commits.AgentCommits;
import dev.postern.supervisor.workspace.commits.FetchedCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.commits.TipFinder;
import dev.postern.supervisor.workspace.edits.OtherRepositories;
import dev.postern.supervisor.workspace.edits.UncommittedEdits;
import dev.postern.supervisor.workspace.edits.UncommittedWork;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.StartState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;

/**
 * Finds the lines of work in the clone, and writes a bundle of each to the outbox.
 *
 * @param branch the name of the run's branch
 * @param refused the commits that the courier refused in earlier rounds, which are still kept until the agent has finished rewriting them
 */
record WorkBundler(StartState start, String branch, Committer committer, Outbox outbox, Set<ObjectId> refused) {
    /** The status lists each line, and a termination message holds only a few kilobytes. */
    private static final int MAX_OTHER_LINES = 20;

    /** @param deliver whether the courier will try to deliver; otherwise every line is trimmed to the size of kept work */
    Submission bundle(UncommittedWork uncommitted, boolean deliver, boolean deliverEdits) throws IOException {
        AgentCommits agentCommits = findCommits(uncommitted, deliver ? refused : Set.of());
        WorkSelection selection =
                WorkSelection.of(agentCommits, start, repository(), branchTip(), uncommitted.edits(), deliverEdits);
        ObjectId tip = selection.tip();
        Outbox.Prerequisites prerequisites = Outbox.Prerequisites.of(published(agentCommits, tip, uncommitted));

        WorkLine commits = tip.equals(start.commit()) ? null : write("the commits", tip, prerequisites, deliver);
        if (deliver && commits != null && commits.problem() == null) {
            prerequisites = prerequisites.withSent(tip);
        }

        ObjectId tipWithEdits = tip;
        WorkLine edits = null;
        if (selection.edits() != null) {
            tipWithEdits = commit(selection.edits(), deliverEdits);
            edits = writeEdits(selection.edits(), tipWithEdits, prerequisites, deliver && deliverEdits);
        }

        List<WorkLine> others = writeOthers(
                selection.otherEdits(),
                uncommitted.patches(),
                agentCommits.missingFrom(tip, tipWithEdits),
                prerequisites);
        return new Submission(
                new FoundWork(commits, edits, others),
                deliverEdits,
                deliverEdits ? 0 : uncommitted.files(),
                selection.obstacle());
    }

    private Repository repository() {
        return committer.repository();
    }

    /** @param rewritten commits that do not count as work if the agent has moved away from them */
    private AgentCommits findCommits(UncommittedWork uncommitted, Set<ObjectId> rewritten) throws IOException {
        List<Tip> tips = new ArrayList<>(new TipFinder(repository(), committer, start.refs())
                .find(start.workTree().withLinked()));
        tips.addAll(uncommitted.looseCommits());
        tips.removeIf(tip -> tip.isOnlyInReflog() && rewritten.contains(tip.id()));
        List<ObjectId> fetched = FetchedCommits.find(start.workTree(), repository());
        return new AgentCommits(
                repository(),
                tips,
                Stream.concat(start.published().stream(), fetched.stream()).toList());
    }

    private ObjectId branchTip() throws IOException {
        return Optional.ofNullable(repository().exactRef(Constants.R_HEADS + branch))
                .map(Ref::getObjectId)
                .orElse(start.commit());
    }

    /** Returns the forge's commits that the agent's commits and edits build on. */
    private static Set<ObjectId> published(AgentCommits agentCommits, ObjectId tip, UncommittedWork uncommitted) {
        Set<ObjectId> published = new LinkedHashSet<>(agentCommits.boundary());
        Stream.concat(Stream.of(tip), uncommitted.edits().stream().flatMap(edits -> edits.parents().stream()))
                .filter(commit -> !agentCommits.contains(commit))
                .forEach(published::add);
        return published;
    }

    private ObjectId commit(UncommittedEdits edits, boolean deliver) throws IOException {
        if (edits.parents().indexOf(start.baseTip()) > 0) {
            return edits.commit(committer, OwnCommits.BASE_MERGE);
        }
        return edits.commit(committer, deliver ? OwnCommits.EDITS_TO_DELIVER : OwnCommits.EDITS_TO_KEEP);
    }

    private WorkLine write(String name, ObjectId tip, Outbox.Prerequisites prerequisites, boolean deliver) {
        return deliver ? outbox.writeComplete(name, tip, prerequisites) : outbox.writeTrimmed(name, tip, prerequisites);
    }

    private WorkLine writeEdits(
            UncommittedEdits edits, ObjectId commit, Outbox.Prerequisites prerequisites, boolean deliver) {
        WorkLine line = write(edits.name(), commit, prerequisites, deliver);
        List<String> problems = Stream.concat(edits.snapshot().problems().stream(), Stream.ofNullable(line.problem()))
                .toList();
        return problems.isEmpty() ? line : new WorkLine(line.name(), line.tip(), String.join("; ", problems));
    }

    private WorkLine writePatch(OtherRepositories.Patch patch, Outbox.Prerequisites prerequisites) {
        if (patch.commit() == null) {
            return WorkLine.withoutBundle(patch.name(), requireNonNull(patch.problem()));
        }
        WorkLine line =
                outbox.writeTrimmed(patch.name(), patch.commit(), Outbox.Prerequisites.of(prerequisites.published()));
        return patch.problem() == null ? line : line.withProblem(patch.problem());
    }

    /** Bundles the lines that are only kept. Those beyond the limit are counted, and never written. */
    private List<WorkLine> writeOthers(
            List<UncommittedEdits> otherEdits,
            List<OtherRepositories.Patch> patches,
            List<Tip> tips,
            Outbox.Prerequisites prerequisites)
            throws IOException {
        List<Supplier<WorkLine>> writers = new ArrayList<>();
        for (UncommittedEdits edits : otherEdits) {
            ObjectId commit = commit(edits, false);
            writers.add(() -> writeEdits(edits, commit, prerequisites, false));
        }
        patches.forEach(patch -> writers.add(() -> writePatch(patch, prerequisites)));
        tips.forEach(tip -> writers.add(() -> outbox.writeTrimmed(tip.name(), tip.id(), prerequisites)));

        List<WorkLine> lines = new ArrayList<>();
        writers.stream().limit(MAX_OTHER_LINES).map(Supplier::get).forEach(lines::add);
        if (writers.size() > MAX_OTHER_LINES) {
            lines.add(WorkLine.withoutBundle(
                    (writers.size() - MAX_OTHER_LINES) + " more lines of work",
                    "at most " + MAX_OTHER_LINES + " other lines of work are kept"));
        }
        unappliedSteps().ifPresent(lines::add);
        return lines;
    }

    private Optional<WorkLine> unappliedSteps() throws IOException {
        long stepsLeft = start.workTree().stepsLeft();
        return stepsLeft > 0 && !start.workTree().isRebasing()
                ? Optional.of(WorkLine.withoutBundle(
                        "the rest of an unfinished cherry-pick, revert or git am",
                        "steps that were never applied: " + stepsLeft))
                : Optional.empty();
    }
}

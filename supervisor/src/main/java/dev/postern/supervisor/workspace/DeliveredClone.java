package dev.postern.supervisor.workspace;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.Submission;
import dev.postern.protocol.message.WorkLine;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.workspace.commits.AgentCommits;
import dev.postern.supervisor.workspace.commits.FetchedCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.commits.TipFinder;
import dev.postern.supervisor.workspace.edits.OtherRepositories;
import dev.postern.supervisor.workspace.edits.UncommittedEdits;
import dev.postern.supervisor.workspace.edits.UncommittedWork;
import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;

/** The clone whose commits go to the courier. Create it before the agent starts, and use it from one thread at a time. */
public final class DeliveredClone implements AutoCloseable {
    /** Status lists each line, and a termination message holds only a few kilobytes. */
    private static final int MAX_OTHER_LINES = 20;

    private final Repository repository;
    private final StartState start;
    private final String branch;
    private final Committer committer;
    private final Outbox outbox;
    private final Set<Path> results;

    /** @param results the files of {@code output.watch} */
    public DeliveredClone(Path directory, InitResult initResult, Author author, Set<Path> results, PodPaths paths)
            throws IOException {
        WorkTree workTree = WorkTree.ofClone(directory);
        this.repository = workTree.open();
        this.start = StartState.read(workTree, repository, initResult, paths);
        this.branch = requireNonNull(initResult.checkout()).branch();
        this.committer = new Committer(repository, new PersonIdent(author.name(), author.email()));
        this.outbox = new Outbox(repository, paths, List.of(start.commit(), start.baseTip()));
        this.results = results;
    }

    Path gitFolder() {
        return start.workTree().gitFolder();
    }

    /** Bundles as much of the commits as could be kept. It reads no working tree, so it is safe while the agent runs. */
    FoundWork commits() throws IOException {
        return bundle(UncommittedWork.NONE, false, false).work();
    }

    /** Takes the steps of a checkpoint once, for a commit that nobody sees. A JVM's first takes many times as long as the next. */
    void warmUp() throws IOException {
        Json.write(new CourierMessage.Checkpoint(commits(), false));
        ObjectId commit = committer.commit(
                repository.parseCommit(start.commit()).getTree(), List.of(start.commit()), null, "Warm up");
        outbox.writeTrimmed("", commit, List.of(), List.of());
        outbox.retain(FoundWork.NONE);
    }

    /** The courier has been sent this, and needs no earlier bundle. */
    void onSent(FoundWork work) throws IOException {
        outbox.retain(work);
    }

    /** Call it when the agent is gone, and before anything else. */
    public void restore() throws IOException {
        start.restoreConfig();
    }

    /** Bundles everything. Whatever goes wrong with the working tree, it does not cost the agent its commits. */
    public Submission finish(boolean deliver, boolean deliverEdits, Duration timeForEdits) throws IOException {
        try {
            return bundle(
                    TimeLimit.call(
                            timeForEdits,
                            "finding uncommitted edits",
                            () -> UncommittedWork.find(start, committer, deliver && deliverEdits, results)),
                    deliver,
                    deliverEdits);
        } catch (RunFailure e) {
            Submission commits = bundle(UncommittedWork.NONE, deliver, false);
            WorkLine edits = WorkLine.withoutBundle("the uncommitted edits", e.explanation());
            return new Submission(commits.work().withEdits(edits), deliverEdits, 0, commits.obstacle());
        }
    }

    private Submission bundle(UncommittedWork uncommitted, boolean deliver, boolean deliverEdits) throws IOException {
        List<Tip> tips = new ArrayList<>(new TipFinder(repository, committer, start.refs())
                .find(start.workTree().withLinked()));
        tips.addAll(uncommitted.looseCommits());
        AgentCommits survey = new AgentCommits(
                repository,
                tips,
                Stream.concat(start.published().stream(), FetchedCommits.find(start.workTree(), repository).stream())
                        .toList());
        ObjectId branchTip = Optional.ofNullable(repository.exactRef(Constants.R_HEADS + branch))
                .map(Ref::getObjectId)
                .orElse(start.commit());
        WorkSelection plan = WorkSelection.of(survey, start, repository, branchTip, uncommitted.edits(), deliverEdits);
        Set<ObjectId> published = survey.boundary();
        Stream.concat(Stream.of(plan.tip()), uncommitted.edits().stream().flatMap(edits -> edits.parents().stream()))
                .filter(commit -> !survey.contains(commit))
                .forEach(published::add);

        WorkLine commits = null;
        if (!plan.tip().equals(start.commit())) {
            commits = deliver
                    ? outbox.writeComplete("the commits", plan.tip(), List.of(), published)
                    : outbox.writeTrimmed("the commits", plan.tip(), List.of(), published);
        }
        List<ObjectId> sent = deliver && commits != null && commits.problem() == null ? List.of(plan.tip()) : List.of();

        ObjectId last = plan.tip();
        WorkLine edits = null;
        if (plan.edits() != null) {
            last = commit(plan.edits(), deliverEdits);
            edits = withProblems(
                    plan.edits(),
                    deliver && deliverEdits
                            ? outbox.writeComplete(plan.edits().name(), last, sent, published)
                            : outbox.writeTrimmed(plan.edits().name(), last, sent, published));
        }

        List<Supplier<WorkLine>> others = new ArrayList<>();
        for (UncommittedEdits other : plan.otherEdits()) {
            ObjectId commit = commit(other, false);
            others.add(() -> withProblems(other, outbox.writeTrimmed(other.name(), commit, sent, published)));
        }
        for (OtherRepositories.Patch patch : uncommitted.patches()) {
            others.add(() -> bundle(patch, published));
        }
        for (Tip tip : survey.missingFrom(plan.tip(), last)) {
            others.add(() -> outbox.writeTrimmed(tip.name(), tip.id(), sent, published));
        }
        return new Submission(
                new FoundWork(commits, edits, limited(others)),
                deliverEdits,
                deliverEdits ? 0 : uncommitted.files(),
                plan.obstacle());
    }

    private ObjectId commit(UncommittedEdits edits, boolean toDeliver) throws IOException {
        return edits.commit(committer, toDeliver ? "Apply the agent's edits" : "Add what the agent left uncommitted");
    }

    private WorkLine bundle(OtherRepositories.Patch patch, Set<ObjectId> published) {
        if (patch.commit() == null) {
            return WorkLine.withoutBundle(patch.name(), patch.problem());
        }
        WorkLine line = outbox.writeTrimmed(patch.name(), patch.commit(), List.of(), published);
        return patch.problem() == null ? line : line.withProblem(patch.problem());
    }

    private static WorkLine withProblems(UncommittedEdits edits, WorkLine line) {
        List<String> problems = edits.snapshot().problems();
        return problems.isEmpty()
                ? line
                : new WorkLine(
                        line.name(),
                        line.tip(),
                        String.join("; ", problems) + (line.problem() == null ? "" : "; " + line.problem()));
    }

    private List<WorkLine> limited(List<Supplier<WorkLine>> others) throws IOException {
        List<WorkLine> lines = others.stream()
                .limit(MAX_OTHER_LINES)
                .map(Supplier::get)
                .collect(Collectors.toCollection(ArrayList::new));
        if (others.size() > MAX_OTHER_LINES) {
            lines.add(WorkLine.withoutBundle(
                    (others.size() - MAX_OTHER_LINES) + " more lines of work",
                    "at most " + MAX_OTHER_LINES + " other lines are kept"));
        }
        long stepsLeft = start.workTree().stepsLeft();
        if (stepsLeft > 0 && !start.workTree().isRebasing()) {
            lines.add(new WorkLine(
                    "the rest of an unfinished cherry-pick, revert or git am",
                    null,
                    "steps that were never applied: " + stepsLeft));
        }
        return lines;
    }

    @Override
    public void close() {
        repository.close();
    }
}

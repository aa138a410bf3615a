package dev.postern.supervisor.workspace;

import dev.postern.common.text.Text;
import dev.postern.supervisor.workspace.commits.AgentCommits;
import dev.postern.supervisor.workspace.commits.Tip;
import dev.postern.supervisor.workspace.edits.UncommittedEdits;
import dev.postern.supervisor.workspace.git.StartState;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is meant for the pull request, and what is only kept.
 *
 * @param tip the start commit if the agent has no commits for the pull request
 * @param edits those that go on top of it; null if there are none
 * @param obstacle why nothing may be delivered; null if nothing stands in the way
 */
record WorkSelection(
        ObjectId tip,
        @Nullable UncommittedEdits edits,
        List<UncommittedEdits> otherEdits,
        @Nullable String obstacle) {
    /** @param branch where the run's branch is */
    static WorkSelection of(
            AgentCommits survey,
            StartState start,
            Repository repository,
            ObjectId branch,
            List<UncommittedEdits> all,
            boolean deliverEdits)
            throws IOException {
        WorkTree clone = start.workTree();
        Optional<ObjectId> head = clone.head(repository);
        Optional<UncommittedEdits> here =
                all.stream().filter(edits -> edits.workTree().equals(clone)).findFirst();

        // Our commit finishes a rebase that stopped at its last step. Any other one would deliver a part of the
        // commits.
        boolean finishesRebase = clone.isRebasing()
                && deliverEdits
                && clone.stepsLeft() == 0
                && here.filter(edits -> edits.conflicts().isEmpty()).isPresent();
        if (finishesRebase) {
            return on(head.orElse(start.commit()), survey, repository, all, null);
        }
        Optional<ObjectId> main = survey.selectTip(head.filter(_ -> !clone.isRebasing()), branch);
        String obstacle = null;
        if (clone.isRebasing()) {
            obstacle = "the agent left a rebase unfinished"
                    + here.filter(edits -> !edits.conflicts().isEmpty())
                            .map(edits -> ", with " + edits.describeConflicts())
                            .orElse("");
        } else if (main.isEmpty() && survey.deliverableTips().size() > 1) {
            obstacle = "the agent left several lines of work, and none on the run's branch: "
                    + Text.shortList(
                            survey.deliverableTips().stream().map(Tip::name).toList());
        }
        // A merge in progress can only be concluded where it was begun.
        ObjectId fallback = here.filter(edits -> edits.parents().size() > 1)
                .flatMap(_ -> head)
                .orElse(branch);
        return on(main.orElse(fallback), survey, repository, all, obstacle);
    }

    /** Takes the edits that were made on that commit, or else the first that can be moved to it. */
    private static WorkSelection on(
            ObjectId tip,
            AgentCommits survey,
            Repository repository,
            List<UncommittedEdits> all,
            @Nullable String obstacle)
            throws IOException {
        for (UncommittedEdits edits : all.stream()
                .sorted(Comparator.comparing(edits -> !edits.isOn(tip)))
                .toList()) {
            boolean belongs = edits.parents().stream().limit(1).allMatch(parent -> survey.isPartOf(parent, tip));
            Optional<UncommittedEdits> moved = belongs ? edits.movedTo(tip, repository) : Optional.empty();
            if (moved.isPresent()) {
                return new WorkSelection(
                        tip,
                        moved.get(),
                        all.stream().filter(other -> !other.equals(edits)).toList(),
                        obstacle);
            }
        }
        return new WorkSelection(tip, null, all, obstacle);
    }
}

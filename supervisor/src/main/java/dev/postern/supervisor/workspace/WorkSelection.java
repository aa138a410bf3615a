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
 * Selects the commits and edits that are meant for the pull request. Everything else is only kept.
 *
 * @param tip the start commit if the agent has no commits for the pull request
 * @param edits the edits that go on top of the tip; null if there are none
 * @param obstacle why nothing may be delivered; null if the work may be delivered
 */
record WorkSelection(
        ObjectId tip,
        @Nullable UncommittedEdits edits,
        List<UncommittedEdits> otherEdits,
        @Nullable String obstacle) {
    /** @param branch where the run's branch is */
    static WorkSelection of(
            AgentCommits agentCommits,
            StartState start,
            Repository repository,
            ObjectId branch,
            List<UncommittedEdits> allEdits,
            boolean deliverEdits)
            throws IOException {
        WorkTree clone = start.workTree();
        Optional<ObjectId> head = clone.head(repository);
        Optional<UncommittedEdits> editsInClone = allEdits.stream()
                .filter(edits -> edits.workTree().equals(clone))
                .findFirst();

        // Committing the edits finishes a rebase that stopped at its last step. After an earlier step, it would deliver
        // only some of the commits.
        boolean finishesRebase = clone.isRebasing()
                && deliverEdits
                && clone.stepsLeft() == 0
                && editsInClone.filter(edits -> edits.conflicts().isEmpty()).isPresent();
        if (finishesRebase) {
            return on(head.orElse(start.commit()), agentCommits, repository, allEdits, null);
        }
        Optional<ObjectId> selected = agentCommits.selectTip(head.filter(_ -> !clone.isRebasing()), branch);
        String obstacle = null;
        if (clone.isRebasing()) {
            obstacle = "the agent left a rebase unfinished"
                    + editsInClone
                            .filter(edits -> !edits.conflicts().isEmpty())
                            .map(edits -> ", with " + edits.describeConflicts())
                            .orElse("");
        } else if (selected.isEmpty() && agentCommits.deliverableTips().size() > 1) {
            obstacle = "the agent left several lines of work, and none on the run's branch: "
                    + Text.shortList(agentCommits.deliverableTips().stream()
                            .map(Tip::name)
                            .toList());
        }
        // A merge in progress can only be concluded where it was begun.
        ObjectId fallback = editsInClone
                .filter(edits -> edits.parents().size() > 1)
                .flatMap(_ -> head)
                .orElse(branch);
        return on(selected.orElse(fallback), agentCommits, repository, allEdits, obstacle);
    }

    /** Selects the edits that were made on the tip, or else the first that can be moved onto it. */
    private static WorkSelection on(
            ObjectId tip,
            AgentCommits agentCommits,
            Repository repository,
            List<UncommittedEdits> allEdits,
            @Nullable String obstacle)
            throws IOException {
        for (UncommittedEdits edits : allEdits.stream()
                .sorted(Comparator.comparing(edits -> !edits.isOn(tip)))
                .toList()) {
            boolean belongs = edits.parents().stream().limit(1).allMatch(parent -> agentCommits.isPartOf(parent, tip));
            Optional<UncommittedEdits> moved = belongs ? edits.movedTo(tip, repository) : Optional.empty();
            if (moved.isPresent()) {
                return new WorkSelection(
                        tip,
                        moved.get(),
                        allEdits.stream().filter(other -> !other.equals(edits)).toList(),
                        obstacle);
            }
        }
        return new WorkSelection(tip, null, allEdits, obstacle);
    }
}

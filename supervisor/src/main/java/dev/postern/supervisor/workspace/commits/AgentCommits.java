package dev.postern.supervisor.workspace.commits;

import dev.postern.git.NewCommits;
import dev.postern.git.TreeOverlay;
import dev.postern.git.WorkLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;

/** The agent's commits, grouped into lines of work. */
public final class AgentCommits {
    private final Repository repository;
    private final NewCommits commits;
    private final Set<ObjectId> commitIds;

    /** The tip of each line of work. A tip is left out if another line of at least the same rank continues from it. */
    private final List<Tip> lineTips;

    /** @param published what the forge had when init cloned it */
    public AgentCommits(Repository repository, List<Tip> tips, Collection<ObjectId> published) throws IOException {
        this.repository = repository;
        this.commits = NewCommits.find(repository, tips.stream().map(Tip::id).toList(), published);
        this.commitIds = Set.copyOf(commits.commits());

        Map<ObjectId, Tip> named = new LinkedHashMap<>();
        tips.stream().filter(tip -> contains(tip.id())).forEach(tip -> named.putIfAbsent(tip.id(), tip));
        Set<ObjectId> ancestorsOfCurrent = ancestorsOf(named.values(), kind -> kind == Tip.Kind.CURRENT);
        Set<ObjectId> ancestorsOfAny = ancestorsOf(named.values(), _ -> true);
        this.lineTips = named.values().stream()
                .filter(tip -> tip.kind() != Tip.Kind.REPLACED)
                .filter(tip -> !(tip.kind().isOnlyInReflog() ? ancestorsOfAny : ancestorsOfCurrent).contains(tip.id()))
                .toList();
    }

    /** Returns the published commits that the agent's commits build on. */
    public Set<ObjectId> boundary() {
        return commits.boundary();
    }

    public boolean contains(ObjectId commit) {
        return commitIds.contains(commit);
    }

    /** Whether {@code other} contains all of the agent's commits that {@code commit} contains. */
    public boolean isPartOf(ObjectId commit, ObjectId other) {
        return !contains(commit)
                || commit.equals(other)
                || ancestorsOf(List.of(other)).contains(commit);
    }

    /**
     * Selects the tip for the pull request: HEAD, unless it lacks commits of the run's branch; else the run's branch;
     * else the only deliverable line. Empty commits are ignored.
     *
     * @param head empty during a rebase
     * @param branch where the run's branch is
     */
    public Optional<ObjectId> selectTip(Optional<ObjectId> head, ObjectId branch) {
        return head.filter(commit -> hasWork(commit) && isPartOf(branch, commit))
                .or(() -> Optional.of(branch).filter(this::hasWork))
                .or(() -> deliverableTips().size() == 1
                        ? Optional.of(deliverableTips().getFirst().id())
                        : Optional.empty());
    }

    public List<Tip> deliverableTips() {
        return lineTips.stream()
                .filter(tip -> tip.kind().isDeliverable() && hasWork(tip.id()))
                .toList();
    }

    /** Whether the line has a commit by the agent that is not empty. */
    private boolean hasWork(ObjectId tip) {
        return lineOf(tip)
                .anyMatch(commit -> commit.getParentCount() != 1
                        || !commit.getTree().equals(commit.getParent(0).getTree()));
    }

    private Stream<RevCommit> lineOf(ObjectId tip) {
        Set<ObjectId> ancestors = ancestorsOf(List.of(tip));
        return commits.commits().stream().filter(commit -> commit.equals(tip) || ancestors.contains(commit));
    }

    /** A rebase keeps a commit's subject, also where it has to change the commit's lines. */
    private boolean survivedRebase(Tip tip) throws IOException {
        Set<String> current = new HashSet<>();
        for (Tip end : lineTips) {
            if (end.kind() == Tip.Kind.CURRENT) {
                current.addAll(subjects(end.id()));
            }
        }
        return current.containsAll(subjects(tip.id()));
    }

    private Set<String> subjects(ObjectId tip) throws IOException {
        Set<String> subjects = new HashSet<>();
        for (RevCommit commit :
                lineOf(tip).filter(each -> each.getParentCount() == 1).toList()) {
            subjects.add(repository.parseCommit(commit.copy()).getShortMessage());
        }
        subjects.removeIf(subject -> subject.matches("(fixup|squash|amend)! .*"));
        return subjects;
    }

    /**
     * Returns the lines whose changes are missing from a commit. A line that was squashed or cherry-picked is not
     * missing.
     *
     * @param withEdits that commit, or one on top of it with the uncommitted edits
     */
    public List<Tip> missingFrom(ObjectId commit, ObjectId withEdits) throws IOException {
        List<Tip> missing = new ArrayList<>();
        for (Tip tip : lineTips) {
            if (!isPartOf(tip.id(), commit)
                    && !(tip.kind() == Tip.Kind.REBASED && survivedRebase(tip))
                    && !hasChangesOf(commit, tip.id())
                    && (withEdits.equals(commit) || !hasChangesOf(withEdits, tip.id()))) {
                missing.add(tip);
            }
        }
        return missing;
    }

    private boolean hasChangesOf(ObjectId commit, ObjectId line) throws IOException {
        try (RevWalk walk = new RevWalk(repository);
                ObjectInserter inserter = repository.newObjectInserter()) {
            RevCommit whole = walk.parseCommit(commit);
            RevCommit part = walk.parseCommit(line);
            walk.setRevFilter(RevFilter.MERGE_BASE);
            walk.markStart(List.of(whole, part));
            RevCommit fork = walk.next();
            return new TreeOverlay(walk.getObjectReader(), inserter, TreeOverlay.FileFilter.UNCHANGED)
                    .apply(fork == null ? Constants.EMPTY_TREE_ID : fork.getTree(), part.getTree(), whole.getTree())
                    .equals(whole.getTree());
        } catch (WorkLimits.Exceeded _) {
            // The line then counts as missing, and the attempt to keep it reports the limit.
            return false;
        }
    }

    private Set<ObjectId> ancestorsOf(Collection<Tip> tips, Predicate<Tip.Kind> counts) {
        return ancestorsOf(tips.stream()
                .filter(tip -> counts.test(tip.kind()))
                .map(Tip::id)
                .toList());
    }

    /** Returns the ancestors of the tips, following only the agent's commits. */
    private Set<ObjectId> ancestorsOf(List<ObjectId> tips) {
        Set<ObjectId> reached = new HashSet<>(tips);
        Set<ObjectId> ancestors = new HashSet<>();
        for (RevCommit commit : commits.commits().reversed()) {
            if (reached.contains(commit)) {
                Collections.addAll(reached, commit.getParents());
                Collections.addAll(ancestors, commit.getParents());
            }
        }
        return ancestors;
    }
}

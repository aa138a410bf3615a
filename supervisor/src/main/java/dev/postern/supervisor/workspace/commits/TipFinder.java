package dev.postern.supervisor.workspace.commits;

import dev.postern.supervisor.workspace.git.Committer;
import dev.postern.supervisor.workspace.git.ReflogEntry;
import dev.postern.supervisor.workspace.git.WorkTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/** Lists every commit that a ref, a HEAD, a stash or a reflog of the clone names. */
public record TipFinder(Repository repository, Committer committer, Map<String, ObjectId> refsAtStart) {
    private static final Pattern LEFT_DETACHED_HEAD = Pattern.compile("checkout: moving from [0-9a-f]{40} .*");

    /** A commit may be listed more than once, with its most useful name first. */
    public List<Tip> find(List<WorkTree> trees) throws IOException {
        List<Tip> tips = new ArrayList<>();
        for (Ref ref : repository.getRefDatabase().getRefs()) {
            ObjectId id = ref.getObjectId();
            boolean ordinary = ref.getName().startsWith(Constants.R_REFS)
                    && !ref.isSymbolic()
                    && !ref.getName().equals(Constants.R_STASH);
            if (ordinary && id != null && !id.equals(refsAtStart.get(ref.getName()))) {
                tips.add(ofRef(ref.getName(), id));
            }
        }
        for (WorkTree tree : trees) {
            tree.head(repository)
                    .ifPresent(head -> tips.add(
                            tree.isRebasing()
                                    ? new Tip(head, "an unfinished rebase", Tip.Kind.SET_ASIDE)
                                    : new Tip(head, "commits on a detached HEAD", Tip.Kind.CURRENT)));
            for (ObjectId stash : tree.autostashes()) {
                tips.add(new Tip(
                        committer.fromStash(stash),
                        "the edits that git stashed for an unfinished merge or rebase",
                        Tip.Kind.SET_ASIDE));
            }
        }
        Path logs = trees.getFirst().commonFolder().resolve(Constants.LOGS);
        List<ReflogEntry> stashes =
                ReflogEntry.read(logs.resolve(Constants.R_STASH)).reversed();
        for (int i = 0; i < stashes.size(); i++) {
            tips.add(new Tip(
                    committer.fromStash(stashes.get(i).to()), "the stash stash@{" + i + "}", Tip.Kind.SET_ASIDE));
        }
        tips.addAll(fromReflogs(trees, logs));
        return onlyCommits(tips);
    }

    private static Tip ofRef(String ref, ObjectId id) {
        if (ref.startsWith(Constants.R_HEADS) || ref.startsWith(Constants.R_TAGS)) {
            return new Tip(
                    id,
                    (ref.startsWith(Constants.R_HEADS) ? "the branch " : "the tag ") + Repository.shortenRefName(ref),
                    Tip.Kind.CURRENT);
        }
        return new Tip(id, "the ref " + ref, Tip.Kind.SET_ASIDE);
    }

    /** Returns each commit that a HEAD or a branch has moved away from, the replaced ones first. */
    private static List<Tip> fromReflogs(List<WorkTree> trees, Path logs) throws IOException {
        List<ReflogEntry> entries = ReflogEntry.readAll(logs.resolve(Constants.R_HEADS));
        for (WorkTree tree : trees) {
            entries.addAll(ReflogEntry.read(tree.gitFolder().resolve("logs/HEAD")));
        }
        return entries.stream()
                .filter(entry -> !entry.from().equals(entry.to()))
                .map(TipFinder::previousTip)
                .sorted(Comparator.comparing((Tip tip) -> tip.kind() != Tip.Kind.REPLACED)
                        .thenComparing(Tip::kind))
                .toList();
    }

    private static Tip previousTip(ReflogEntry entry) {
        String action = entry.action().split(":", 2)[0];
        if (action.contains("rebase") && action.endsWith("(finish)")) {
            return new Tip(entry.from(), "commits that a rebase dropped", Tip.Kind.REBASED);
        }
        // The first step of a rebase replaces nothing. It only moves HEAD away from a commit, which may not be on the
        // rebased branch.
        if (action.equals("commit (amend)") || (action.contains("rebase") && !action.endsWith("(start)"))) {
            return new Tip(entry.from(), "", Tip.Kind.REPLACED);
        }
        return LEFT_DETACHED_HEAD.matcher(entry.action()).matches()
                ? new Tip(entry.from(), "commits on a detached HEAD", Tip.Kind.DETACHED)
                : new Tip(entry.from(), Tip.DISCARDED_NAME, Tip.Kind.DISCARDED);
    }

    /** A tag may name a file, and a reflog a commit that has been pruned. */
    private List<Tip> onlyCommits(List<Tip> tips) throws IOException {
        List<Tip> commits = new ArrayList<>();
        try (RevWalk walk = new RevWalk(repository)) {
            walk.setRetainBody(false);
            for (Tip tip : tips) {
                if (!tip.id().equals(ObjectId.zeroId())
                        && walk.getObjectReader().has(tip.id())
                        && walk.peel(walk.parseAny(tip.id())) instanceof RevCommit commit) {
                    commits.add(new Tip(commit.copy(), tip.name(), tip.kind()));
                }
            }
        }
        return commits;
    }
}

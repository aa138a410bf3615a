package dev.postern.courier.publish;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.courier.commits.CommitTrailers;
import dev.postern.forge.Forge;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.git.NewCommits;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CourierPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Has the forge make a signed copy of each commit. The forge needs the objects for that, so it happens only after the checks.
 * Each copy is fetched and compared with its original before anything uses it.
 *
 * @param forge the repository that is pushed to
 */
record AppSigner(CourierPlan plan, GitRemote remote, Function<Credential, Forge> forge, CredentialSession session) {
    /** Returns the signed tip. */
    ObjectId sign(ApprovedChange approved) throws RunFailure, IOException {
        ObjectId tip = ObjectId.fromString(approved.change().commit());
        Optional<ObjectId> pushedBefore = signedByEarlierRun(tip);
        if (pushedBefore.isPresent()) {
            return pushedBefore.get();
        }
        String ref = "refs/postern/" + plan.uid();
        session.run(credential -> remote.upload(credential, tip, ref, plan.branches()));
        try {
            return copy(
                    NewCommits.find(
                                    remote.repository(),
                                    List.of(tip),
                                    approved.range().boundary())
                            .commits(),
                    tip);
        } finally {
            deleteQuietly(ref);
        }
    }

    /** The forge's copies get new ids each time, so a redelivery recognizes its own work by the files. */
    private Optional<ObjectId> signedByEarlierRun(ObjectId tip) throws IOException {
        Ref branch = remote.repository()
                .exactRef(Constants.R_REMOTES + "origin/" + plan.branches().head());
        if (branch == null || !(plan.source() instanceof CourierPlan.FromKeptWork)) {
            return Optional.empty();
        }
        RevCommit pushed = remote.repository().parseCommit(branch.getObjectId());
        return pushed.getTree().equals(remote.repository().parseCommit(tip).getTree())
                ? Optional.of(pushed)
                : Optional.empty();
    }

    private ObjectId copy(List<RevCommit> commits, ObjectId tip) throws RunFailure, IOException {
        Map<String, String> copies = new HashMap<>();
        List<RevCommit> originals = new ArrayList<>();
        for (RevCommit id : commits) {
            originals.add(remote.repository().parseCommit(id.copy()));
        }
        // Only a commit of its own shows the App's name and address.
        Author app = plan.commits().signOff() && !originals.isEmpty()
                ? create(originals.getFirst(), "Trial", copies).author()
                : null;
        for (RevCommit commit : originals) {
            String message =
                    app == null ? commit.getFullMessage() : CommitTrailers.signedOff(commit.getFullMessage(), app);
            copies.put(commit.name(), create(commit, message, copies).id());
        }
        String signedTip = copies.getOrDefault(tip.name(), tip.name());
        session.run(credential -> remote.fetch(credential, signedTip));
        for (RevCommit commit : originals) {
            RevCommit copy =
                    remote.repository().parseCommit(ObjectId.fromString(requireNonNull(copies.get(commit.name()))));
            if (!copy.getTree().equals(commit.getTree())
                    || !parents(copy, Map.of()).equals(parents(commit, copies))) {
                throw new RunFailure("the forge's signed copy of the commit " + commit.name()
                        + " has other files or parents, so it was not pushed");
            }
        }
        return ObjectId.fromString(signedTip);
    }

    private Forge.SignedCommit create(RevCommit commit, String message, Map<String, String> copies) throws RunFailure {
        return session.use(credential -> forge.apply(credential)
                .createSignedCommit(message, commit.getTree().name(), parents(commit, copies)));
    }

    private static List<String> parents(RevCommit commit, Map<String, String> copies) {
        return Stream.of(commit.getParents())
                .map(parent -> copies.getOrDefault(parent.name(), parent.name()))
                .toList();
    }

    private void deleteQuietly(String ref) {
        try {
            session.run(credential -> remote.delete(credential, ref));
        } catch (RunFailure _) {
            // The ref is not a branch, and holds only work that was approved for the pull request.
        }
    }
}

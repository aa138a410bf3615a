package dev.postern.courier;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.forge.Comparison;
import dev.postern.forge.Credential;
import dev.postern.forge.Credentials;
import dev.postern.forge.Forge;
import dev.postern.forge.Http;
import dev.postern.forge.Proposal;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** The two writes of a delivery: the push, then the pull request. */
final class Publisher {
    private final CourierPlan plan;
    private final Http http;
    private final Credentials credentials;
    private final Comparison comparison;

    Publisher(CourierPlan plan, Http http, Credentials credentials) {
        this.plan = plan;
        this.http = http;
        this.credentials = credentials;
        RepoName target = plan.pullRequest().target();
        this.comparison = new Comparison(requireNonNullElse(plan.remote().name(), target), target, plan.branches());
    }

    /** Returns the pull request's URL. */
    String publish(Repository repository, URI url, ObjectId commit, Proposal proposal) throws RunFailure, IOException {
        CredentialSource source = requireNonNull(plan.remote().credential());
        Credential forGit = credentials.get(source, comparison.source());
        Credential forApi = comparison.fromFork() ? credentials.get(source, comparison.target()) : forGit;
        Forge forge = Forge.of(http, plan.pullRequest().apiUrl(), comparison.target(), forApi);
        // Asked before the push, so that an API that cannot be reached leaves no stray branch.
        Optional<String> open = forge.findOpen(comparison);

        GitRemote remote = new GitRemote(repository, url, forGit);
        GitRemote.Tips tips = remote.tips(plan.branches());
        checkMovable(tips, open.isPresent());
        remote.push(commit, plan.branches(), tips);
        return open.isPresent() ? open.get() : forge.open(comparison, proposal);
    }

    private void checkMovable(GitRemote.Tips tips, boolean headsOpenPullRequest) throws RunFailure {
        String branch = plan.branches().head();
        if (branch.equals(tips.defaultBranch())) {
            throw new RunFailure(branch + " is the repository's default branch, which is never moved");
        }
        boolean ours = branch.startsWith("agent/") || branch.startsWith("agents/") || branch.equals(plan.recipeRef());
        if (tips.head() != null && !ours && !headsOpenPullRequest) {
            throw new RunFailure("the branch " + branch
                    + " already exists, and it is not under agent/ or agents/, the recipe's ref, or the head of an open pull request into "
                    + plan.branches().base());
        }
    }
}

package dev.postern.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.RepositoryNotFound;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Asks the forge about anything that is certain to prevent the delivery. Each check only reads, and fails only on a fact that the
 * forge states or on a refusal that the courier would get too.
 *
 * @param forSource the clone's own credential
 * @param forTarget a credential that can read the target and its pull requests
 */
record ForgeChecks(
        InitPlan.Delivery delivery,
        InitPlan.Clone repo,
        HeadAndBase headAndBase,
        ForgeHttpClient http,
        CredentialSession forSource,
        CredentialSession forTarget) {
    /** Returns the forge's id of the target, if the credential can see it. */
    Optional<String> checkRepositories() throws RunFailure {
        Optional<Forge.RepoState> source =
                forSource.use(credential -> source(credential).describe());
        if (source.isPresent()) {
            checkSourceAcceptsPushes(source.get());
        }
        Optional<Forge.RepoState> target = headAndBase.fromFork() ? describeTarget() : source;
        if (target.isEmpty()) {
            return Optional.empty();
        }

        checkWritable(target.get(), headAndBase.target());
        if (!target.get().takesPullRequests()) {
            throw new RunFailure("pull requests are switched off in " + headAndBase.target()
                    + ": enable them in the repository's settings");
        }
        if (headAndBase.fromFork()) {
            checkForkAndBase(source.map(Forge.RepoState::forkRoot), target.get());
        }
        return idOf(target);
    }

    /** Returns empty if the credential cannot see the target. */
    Optional<String> targetId() throws RunFailure {
        return idOf(describeTarget());
    }

    private Optional<Forge.RepoState> describeTarget() throws RunFailure {
        Optional<Forge.RepoState> target =
                forTarget.use(credential -> target(credential).describe());
        if (target.isPresent()) {
            repo.checkMove(headAndBase.target(), target.get().name());
        }
        return target;
    }

    private static Optional<String> idOf(Optional<Forge.RepoState> repository) {
        return repository.map(Forge.RepoState::id).filter(id -> id.matches("\\d{1,20}"));
    }

    private void checkSourceAcceptsPushes(Forge.RepoState source) throws RunFailure {
        checkWritable(source, headAndBase.source());
        // A pull request can let the parent's maintainers push to its branch of the fork.
        boolean mayPushAsMaintainer = headAndBase.fromFork()
                && (delivery.continueBranch() || delivery.branches().head().equals(delivery.recipeRef()));
        if (source.readOnly() && !mayPushAsMaintainer) {
            throw new RunFailure("the credential may not push to " + headAndBase.source() + ": give it write access");
        }
    }

    private static void checkWritable(Forge.RepoState repository, RepoName name) throws RunFailure {
        if (repository.archived() || repository.mirror()) {
            throw new RunFailure(name + " is " + (repository.archived() ? "archived" : "a mirror")
                    + ", so it is read-only: use a repository that accepts changes");
        }
    }

    private void checkForkAndBase(Optional<String> sourceRoot, Forge.RepoState target) throws RunFailure {
        String root = target.forkRoot();
        if (root != null && !sourceRoot.orElse(root).equalsIgnoreCase(root)) {
            throw new RunFailure(headAndBase.source() + " is not a fork of " + headAndBase.target()
                    + ", so a pull request between them is not possible: check targetRepo");
        }
        String base = delivery.branches().base();
        if (forTarget.use(credential -> target(credential).lacksBranch(base))) {
            throw new RunFailure("the base branch " + base + " was not found in " + headAndBase.target()
                    + ": check delivery.pullRequest.base");
        }
    }

    void checkMayPush(URI url) throws RunFailure {
        forSource.run(credential -> GitHttpEndpoint.branchesForPush(http, url, credential));
    }

    /** This is also the courier's first request, so a refusal here would stop the delivery. */
    Optional<Forge.PullRequest> openPullRequest(String branch) throws RunFailure {
        try {
            return forTarget.use(credential -> target(credential).findOpen(headAndBase.withHead(branch)));
        } catch (TransientFailure | RepositoryNotFound e) {
            throw e;
        } catch (RunFailure e) {
            throw withAdvice(e);
        }
    }

    RunFailure withAdvice(RunFailure failure) {
        return new RunFailure(failure.explanation() + "; check the recipe's apiUrl ("
                + delivery.target().apiUrl() + "), the Agent's targetRepo and the credential's access");
    }

    List<String> mergeCommits(String branch, Instant since) throws RunFailure {
        return forTarget.use(credential -> target(credential).mergeCommits(headAndBase.withHead(branch), since));
    }

    Forge.Protection protection(String branch) throws RunFailure {
        return forSource.use(credential -> source(credential).protection(branch));
    }

    private Forge source(Credential credential) {
        return Forges.forge(http, delivery.target().withRepo(headAndBase.source()), credential);
    }

    private Forge target(Credential credential) {
        return Forges.forge(http, delivery.target(), credential);
    }
}

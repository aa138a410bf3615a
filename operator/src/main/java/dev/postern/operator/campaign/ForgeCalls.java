package dev.postern.operator.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.postern.client.ClusterCatalog;
import dev.postern.client.RecipeLookup;
import dev.postern.client.repos.RepoDirectories;
import dev.postern.client.repos.RepoSelector;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.forge.RepoDirectory.PullRequestRef;
import dev.postern.forge.RepoDirectory.PullRequestStatus;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.operator.reconcile.Health;
import dev.postern.planner.Planner;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.remote.RepoName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a campaign asks its forge. Each method blocks, and changes nothing. */
record ForgeCalls(CampaignContext context, AgentCampaign campaign) {

    private static final Duration RETRY = Duration.ofSeconds(30);

    /** An edit of a Station or of agent-secrets does not wake a campaign. */
    private static final Duration RECHECK_RECIPE = Duration.ofSeconds(5);

    /**
     * What a listing depends on. An edit of the campaign or of its recipe can change the selection, or make every run fail.
     *
     * @param recipeVersion its uid and its generation; empty if there is no such recipe
     */
    record Inputs(long campaignGeneration, String recipeVersion) {
        static final Inputs NONE = new Inputs(-1, "");
    }

    /** The result of one call in the background. */
    sealed interface Answer {}

    record Listed(Inputs inputs, RepoScope scope, SelectedRepos selection) implements Answer {}

    /** @param scope null if the recipe could not be resolved */
    record NotListed(Inputs inputs, @Nullable RepoScope scope, Health.Failure failure, Duration retryAfter)
            implements Answer {}

    /** @param states by the id of each repository */
    record Followed(Map<String, CampaignRepo.PullRequest> states) implements Answer {}

    record NotFollowed(Health.Failure failure, Duration retryAfter) implements Answer {}

    /** A closed pull request can be reopened, and its repository can be restored. */
    static boolean isFollowed(CampaignRepo repo) {
        return repo.pullRequest() != null && repo.pullRequest().state() != CampaignRepo.State.MERGED;
    }

    /** It first validates a sample run, so that a mistake in the recipe fails no repository. */
    Answer list(Inputs inputs) {
        try {
            return validateAndList(inputs);
        } catch (RuntimeException e) {
            return new NotListed(inputs, null, unexpected(e), RETRY);
        }
    }

    private Answer validateAndList(Inputs inputs) {
        String namespace = campaign.getMetadata().getNamespace();
        RecipeLookup recipes =
                new RecipeLookup(new ClusterCatalog(context.client(), namespace), context.config(), namespace);
        Planner planner = recipes.planner().beside(context.caches().spawners().inNamespace(namespace));
        RepoScope found = null;
        try {
            RunRequest sample = recipes.resolve(RunRequest.sample(new CampaignAgents(campaign).sampleSpec()));
            found = planner.scope(sample, campaign.getSpec().repos());
            planner.validate(sample);
        } catch (Rejection rejection) {
            return new NotListed(inputs, found, Health.of(rejection), RECHECK_RECIPE);
        }
        try (RepoDirectories directories = directories(found)) {
            return new Listed(
                    inputs,
                    found,
                    RepoSelector.select(directories, found, campaign.getSpec().repos()));
        } catch (Rejection tooMany) {
            return new NotListed(inputs, found, Health.of(tooMany), RepoSelector.RECHECK_SIZE);
        } catch (RunFailure e) {
            return new NotListed(inputs, found, Health.ofForge(e, e.explanation()), Health.retryAfter(e, RETRY));
        }
    }

    /** Asks only about the pull requests in repositories that the recipe allows. */
    Answer follow(RepoScope known, List<CampaignRepo> repos) {
        Predicate<String> isPermitted = known.permitted();
        Map<CampaignRepo, PullRequestRef> followed = repos.stream()
                .filter(repo -> isFollowed(repo) && isPermitted.test(repo.name()))
                .collect(toMap(
                        repo -> repo,
                        repo -> new PullRequestRef(
                                RepoName.parse(repo.name()).orElseThrow(),
                                requireNonNull(repo.pullRequest()).number())));
        try (RepoDirectories directories = directories(known)) {
            Map<PullRequestRef, PullRequestStatus> found = directories.statusOf(List.copyOf(followed.values()));
            Map<String, CampaignRepo.PullRequest> states = new HashMap<>();
            followed.forEach((repo, ref) -> stateOf(repo, found.get(ref))
                    .ifPresent(state -> states.put(
                            repo.id(),
                            new CampaignRepo.PullRequest(
                                    ref.number(),
                                    requireNonNull(repo.pullRequest()).url(),
                                    state))));
            return new Followed(states);
        } catch (RunFailure e) {
            return new NotFollowed(Health.ofForge(e, e.explanation()), Health.retryAfter(e, RETRY));
        } catch (RuntimeException e) {
            return new NotFollowed(unexpected(e), RETRY);
        }
    }

    /**
     * A pull request that nobody can merge counts as closed. Its repository is taken for deleted only if the selection lacks it too.
     *
     * @param status null if the forge does not show the pull request; it may also be from another repository of the same name
     * @return empty if the state is not known
     */
    private static Optional<CampaignRepo.State> stateOf(CampaignRepo repo, @Nullable PullRequestStatus status) {
        if (status == null || !status.repositoryId().equals(repo.id())) {
            return repo.dropped() ? Optional.of(CampaignRepo.State.CLOSED) : Optional.empty();
        }
        CampaignRepo.State state = CampaignRepo.State.valueOf(status.state().name());
        return Optional.of(
                state == CampaignRepo.State.OPEN && status.repositoryIsArchived() ? CampaignRepo.State.CLOSED : state);
    }

    /** The usual cause is an API server that is down. */
    private static Health.Failure unexpected(RuntimeException error) {
        return new Health.Transient(Reason.OPERATOR_ERROR, RunFailure.describe(error));
    }

    private RepoDirectories directories(RepoScope known) {
        return new RepoDirectories(
                context.forges(),
                campaign.getMetadata().getNamespace(),
                known.own(),
                TokenPermissions.READ_PULL_REQUESTS);
    }
}

package dev.postern.operator.campaign;

import dev.postern.client.repos.SelectedRepos;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.operator.campaign.ForgeCalls.Answer;
import dev.postern.operator.campaign.ForgeCalls.Followed;
import dev.postern.operator.campaign.ForgeCalls.Inputs;
import dev.postern.operator.campaign.ForgeCalls.Listed;
import dev.postern.operator.campaign.ForgeCalls.NotFollowed;
import dev.postern.operator.campaign.ForgeCalls.NotListed;
import dev.postern.operator.reconcile.Health;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.request.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to ask the forge for one campaign's repositories and pull requests, and asks in the background. It asks less often the more
 * requests that takes, and the longer nothing has changed.
 */
final class ForgeSurvey {

    private static final Duration MIN_LISTING_INTERVAL = Duration.ofMinutes(1);
    private static final Duration PER_LISTING_REQUEST = Duration.ofSeconds(30);
    private static final Duration MIN_FOLLOWING_INTERVAL = Duration.ofSeconds(15);
    private static final Duration PER_PULL_REQUEST = Duration.ofMillis(250);
    private static final Duration MAX_QUIET_INTERVAL = Duration.ofMinutes(30);
    private static final int QUIET_TIME_PER_INTERVAL = 10;
    private final CampaignContext context;
    private Inputs surveyedInputs = Inputs.NONE;
    private @Nullable RepoScope scope;
    private @Nullable SelectedRepos selection;
    private Health.@Nullable Failure listingFailure;
    private Health.@Nullable Failure followingFailure;
    private Instant listedAt = Instant.EPOCH;
    private Instant followedAt = Instant.EPOCH;
    private Instant nextListing = Instant.EPOCH;
    private Instant nextFollowing = Instant.EPOCH;
    private Instant changedAt;

    ForgeSurvey(CampaignContext context) {
        this.context = context;
        this.changedAt = context.clock().instant();
    }

    /** Empty unless the latest attempt has listed the repositories of the present spec and recipe. */
    Optional<SelectedRepos> selection() {
        return Optional.ofNullable(selection).filter(_ -> listingFailure == null);
    }

    Optional<Health.Failure> failure() {
        return Optional.ofNullable(listingFailure).or(() -> Optional.ofNullable(followingFailure));
    }

    void noteChange() {
        changedAt = context.clock().instant();
    }

    /** Takes the answer that has arrived into the ledger, if there is one. */
    void takeAnswer(AgentCampaign campaign, CampaignLedger ledger) {
        Inputs inputs = inputsOf(campaign);
        if (!inputs.equals(surveyedInputs)) {
            surveyedInputs = inputs;
            selection = null;
            listingFailure = null;
            listedAt = Instant.EPOCH;
            nextListing = Instant.EPOCH;
            noteChange();
        }
        context.background().take(campaign).ifPresent(answer -> accept(answer, ledger));
    }

    private void accept(Answer answer, CampaignLedger ledger) {
        Instant now = context.clock().instant();
        switch (answer) {
            case Listed listed
            when listed.inputs().equals(surveyedInputs) -> {
                scope = listed.scope();
                selection = listed.selection();
                listingFailure = null;
                listedAt = now;
                nextListing =
                        now.plus(limited(MIN_LISTING_INTERVAL, PER_LISTING_REQUEST.multipliedBy(selection.requests())));
                new SelectionUpdate(ledger).apply(selection);
            }
            case NotListed refused
            when refused.inputs().equals(surveyedInputs) -> {
                // The pull requests are followed even if the selection is wrong.
                scope = refused.scope() == null ? scope : refused.scope();
                listingFailure = refused.failure();
                listedAt = now;
                nextListing = now.plus(refused.retryAfter());
                if (listingFailure.reason() == Reason.RATE_LIMITED) {
                    nextFollowing = nextListing;
                }
            }
            case Followed followed -> {
                followingFailure = null;
                followedAt = now;
                nextFollowing = now.plus(limited(
                        MIN_FOLLOWING_INTERVAL,
                        PER_PULL_REQUEST.multipliedBy(followed.states().size())));
                followed.states()
                        .forEach((id, found) -> ledger.find(id)
                                .filter(repo -> repo.pullRequest() != null
                                        && repo.pullRequest().number() == found.number())
                                .ifPresent(repo -> ledger.put(repo.withPullRequest(found))));
            }
            case NotFollowed refused -> {
                followingFailure = refused.failure();
                followedAt = Instant.EPOCH;
                nextFollowing = now.plus(refused.retryAfter());
            }
            case Listed _, NotListed _ -> {}
        }
    }

    /** Starts the call that is due, and returns the time until the next is. The end of a call causes a reconcile by itself. */
    Duration askIfDue(AgentCampaign campaign, List<CampaignRepo> repos) {
        Instant now = context.clock().instant();
        Duration quiet = Collections.min(
                List.of(Duration.between(changedAt, now).dividedBy(QUIET_TIME_PER_INTERVAL), MAX_QUIET_INTERVAL));
        Duration untilListing = Duration.between(now, Collections.max(List.of(nextListing, listedAt.plus(quiet))));
        Duration untilFollowing =
                Duration.between(now, Collections.max(List.of(nextFollowing, followedAt.plus(quiet))));
        RepoScope known = scope;
        if (context.background().isPending(campaign)) {
            return MAX_QUIET_INTERVAL;
        }
        if (!untilListing.isPositive()) {
            Inputs inputs = surveyedInputs;
            context.background().takeOrStart(campaign, () -> new ForgeCalls(context, campaign).list(inputs));
            return MAX_QUIET_INTERVAL;
        }
        if (known == null || repos.stream().noneMatch(ForgeCalls::isFollowed)) {
            followingFailure = null;
            return untilListing;
        }
        if (!untilFollowing.isPositive()) {
            context.background().takeOrStart(campaign, () -> new ForgeCalls(context, campaign).follow(known, repos));
            return MAX_QUIET_INTERVAL;
        }
        return Collections.min(List.of(untilListing, untilFollowing));
    }

    private Inputs inputsOf(AgentCampaign campaign) {
        Catalog catalog = context.caches().catalog(campaign.getMetadata().getNamespace());
        return new Inputs(
                campaign.getMetadata().getGeneration(),
                catalog.recipe(catalog.recipeNameFor(campaign.getSpec().stationRef()))
                        .map(recipe -> recipe.getMetadata().getUid() + " "
                                + recipe.getMetadata().getGeneration())
                        .orElse(""));
    }

    private static Duration limited(Duration minimum, Duration interval) {
        return Duration.ofMillis(Math.clamp(interval.toMillis(), minimum.toMillis(), MAX_QUIET_INTERVAL.toMillis()));
    }
}

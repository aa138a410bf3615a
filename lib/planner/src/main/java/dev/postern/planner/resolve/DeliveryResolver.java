package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.net.Origin;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.Addresses;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.remote.Remote;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the part of a recipe's {@code delivery} that no Agent changes. */
public final class DeliveryResolver {
    /** An Agent can solve this problem by naming a broker, so a recipe that has no other is still ready. */
    public static final Problem MISSING_CREDENTIAL = new Problem(
            Reason.NO_CREDENTIAL,
            "resources.repos[0]",
            "delivery needs a git credential: set token_secret or github_app on the first repo, or pass the broker parameters git_credential and git_credential_url");

    private static final String API_URL = "delivery.pullRequest.apiUrl";

    private static final int DEFAULT_ROUNDS = 3;

    private DeliveryResolver() {}

    static Optional<URI> namedApi(Recipe recipe, Problems problems) {
        return Optional.ofNullable(recipe.delivery())
                .flatMap(delivery -> OptionalText.of(delivery.pullRequest().apiUrl()))
                .flatMap(text -> problems.attempt(() -> Addresses.base(API_URL, API_URL, text)));
    }

    /** Returns empty for a recipe without delivery, and for one whose repository or forge is unknown. */
    static Optional<DeliverySettings> settings(
            Recipe recipe,
            ResolvedStation station,
            ModelChoice model,
            List<InitPlan.Clone> repos,
            Optional<URI> namedApi,
            Problems problems) {
        DeliverySpec delivery = recipe.delivery();
        namedApi.ifPresent(url -> checkSupported(url, API_URL, problems));
        if (delivery == null || problems.hasAt("resources.repos[0].url")) {
            return Optional.empty();
        }
        if (repos.isEmpty()) {
            problems.add(
                    Reason.NO_REPOSITORY,
                    "resources.repos",
                    "delivery needs a repo to push to: add one to resources.repos");
            return Optional.empty();
        }
        Remote remote = repos.getFirst().remote();
        if (remote.credential() == null && !problems.hasAt("parameters")) {
            problems.add(MISSING_CREDENTIAL);
        }
        if (namedApi.isEmpty()) {
            checkSupported(remote.url(), "resources.repos[0].url", problems);
        }
        if (ForgeKinds.unsupportedForgeAt(namedApi.orElse(remote.url())).isPresent()) {
            return Optional.empty();
        }
        Optional<URI> apiUrl = namedApi.or(() -> ForgeKinds.hostedApiUrl(remote.url()));
        if (apiUrl.isEmpty() && !problems.hasAt(API_URL)) {
            problems.add(
                    Reason.NO_API_URL,
                    API_URL,
                    "the repo is on " + Origin.of(remote.url()).host() + ", whose API address is not known: set "
                            + API_URL
                            + ", which ends in /api/v1 for Gitea and in /api/v3 for GitHub Enterprise Server");
        }
        return apiUrl.map(url -> new DeliverySettings(
                url,
                policy(delivery.policy()),
                delivery.author() == null
                        ? Author.DEFAULT
                        : new Author(delivery.author().name(), delivery.author().email()),
                // An agent without a shell cannot run git commit.
                delivery.commitChanges() || !recipe.hasShell(),
                delivery.signingKey(),
                // A command that was not written for rounds would only repeat itself.
                requireNonNullElse(recipe.maxRounds(), model.has(Capability.MODEL_CALLS) ? DEFAULT_ROUNDS : 1),
                StepResolver.verifier(recipe, station).orElse(null),
                Duration.ofMinutes(delivery.timeoutMinutes())));
    }

    private static void checkSupported(URI address, String field, Problems problems) {
        ForgeKinds.unsupportedForgeAt(address)
                .ifPresent(
                        forge -> problems.add(
                                Reason.UNSUPPORTED_FORGE,
                                field,
                                forge
                                        + " is not supported: Postern opens pull requests only on GitHub and Gitea. Without delivery, a recipe can clone from any git server"));
    }

    private static Policy policy(DeliverySpec.@Nullable PolicySpec spec) {
        return spec == null
                ? Policy.DEFAULT
                : new Policy(
                        spec.maxFiles(), spec.maxLines(), spec.denyPaths(), spec.allowPaths(), spec.denyPatterns());
    }
}

package dev.postern.cli.files;

import dev.postern.common.net.Origin;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.Addresses;
import dev.postern.planner.field.RepoUrls;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.Placeholders;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the operator accepts, because it can be right, but lint reports, because it hardly ever is. */
final class LikelyMistakes {
    private LikelyMistakes() {}

    /** The operator takes any address for GitHub's API, which a proxy may serve under any path. */
    static Optional<String> inApiUrl(Recipe recipe) {
        if (recipe.delivery() == null
                || recipe.delivery().pullRequest().apiUrl() == null
                || recipe.resources().repos().isEmpty()) {
            return Optional.empty();
        }
        try {
            URI api = Addresses.base("", "", recipe.delivery().pullRequest().apiUrl());
            URI repo =
                    RepoUrls.parse("", "", recipe.resources().repos().getFirst().url(), api);
            Optional<URI> hosted = ForgeKinds.hostedApiUrl(repo).filter(own -> !own.equals(api));
            if (hosted.filter(own -> Origin.of(api).equals(Origin.of(own))
                            || Origin.of(api).equals(Origin.of(repo)))
                    .isPresent()) {
                return Optional.of(
                        "the API of this repository is at " + hosted.get() + ", which is the default: remove apiUrl");
            }
            boolean isProxyForGitHub = hosted.isPresent();
            return ForgeKinds.isRecognized(api)
                            || ForgeKinds.unsupportedForgeAt(api).isPresent()
                            || isProxyForGitHub
                            || Origin.of(api).host().startsWith("api.")
                    ? Optional.empty()
                    : Optional.of(
                            "this is not the address of a forge's API: it must end in /api/v1 for Gitea, or in /api/v3 for GitHub Enterprise Server, and github.com needs none");
        } catch (Rejection _) {
            // The planner reports an address that is invalid.
            return Optional.empty();
        }
    }

    /** Nobody can pass further parameters to the runs of a spawner or a campaign, so the agent would get an unknown placeholder as it is. */
    static Optional<Problem> inPrompt(RunRequest run, boolean forIssues) {
        Set<String> known = new TreeSet<>(
                (forIssues ? run.withSampleIssue() : run).spec().parameters().keySet());
        List<String> unknown = Placeholders.unfilledOutsideCode(run.recipe().prompt(), known);
        return unknown.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Problem(
                                Reason.MISSING_PARAMETER,
                                "parameters",
                                Text.truncate(
                                                "the recipe's prompt has {" + String.join("}, {", unknown)
                                                        + "}, which this object does not fill; it fills "
                                                        + (known.isEmpty() ? "nothing" : String.join(", ", known)),
                                                500)
                                        + ". Correct the name, add it to parameters, or put it in backticks if it is meant as text"));
    }
}

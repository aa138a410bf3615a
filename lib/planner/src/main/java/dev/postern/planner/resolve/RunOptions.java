package dev.postern.planner.resolve;

import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.request.RunRequest;
import dev.postern.protocol.remote.CredentialSource;
import org.jspecify.annotations.Nullable;

/**
 * What an Agent can change about how its recipe resolves.
 *
 * @param model null for the recipe's own
 * @param repo null for the recipe's own
 * @param targetRepo null for the repository that the run works on
 * @param issueRepo null unless the run is for an issue
 * @param broker null if the repositories use the recipe's credentials
 */
public record RunOptions(
        @Nullable String model,
        @Nullable String repo,
        @Nullable String targetRepo,
        @Nullable CredentialSource broker,
        @Nullable String issueRepo,
        boolean redelivery) {

    /** The options for validating a recipe without an Agent. */
    public static final RunOptions NONE = new RunOptions(null, null, null, null, null, false);

    public boolean forIssue() {
        return issueRepo != null;
    }

    public static RunOptions of(RunRequest request, Problems problems) {
        AgentSpec spec = request.spec();
        return new RunOptions(
                OptionalText.of(spec.model()).orElse(null),
                OptionalText.of(spec.repo()).orElse(null),
                OptionalText.of(spec.targetRepo()).orElse(null),
                problems.attempt(() -> BrokerParameters.parse(spec.parameters()))
                        .flatMap(broker -> broker)
                        .orElse(null),
                request.issue().map(AgentSource.Issue::repo).orElse(null),
                request.redelivery() != null);
    }
}

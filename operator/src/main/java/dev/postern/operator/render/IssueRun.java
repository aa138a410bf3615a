package dev.postern.operator.render;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Agent;
import dev.postern.crds.Api;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.SpawnerStatus;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Network;
import dev.postern.protocol.RepoName;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** What is particular to an Agent that a spawner made for an issue. */
public final class IssueRun {
    /** The issue's number. The pull request closes it, and the agent must report a result. */
    public static final String ANNOTATION = Api.GROUP + "/issue";

    /** The parameter that follows the prompt, so that a recipe needs no placeholder for it. */
    public static final String FOLLOW_UP = "follow_up";

    /** Where a recipe's issues are, and the way to them. */
    public record Target(URI apiUrl, RepoName repo, CredentialSource credential) {
        /** @param parameters the spawner's, since a broker's credential is not put into status */
        public static Target of(SpawnerStatus.Repository stored, Map<String, String> parameters) throws Refusal {
            URI api = URI.create(stored.apiUrl());
            String key = stored.secretKey();
            CredentialSource credential = key == null
                    ? Repos.broker(parameters)
                            .orElseThrow(() -> new Refusal(
                                    "NoCredential",
                                    "the broker for " + stored.name() + " is no longer among the parameters"))
                    : stored.appId() == null
                            ? new CredentialSource.Token(key)
                            : new CredentialSource.App(stored.appId(), key, api);
            return new Target(api, RepoName.parse(stored.name()).orElseThrow(), credential);
        }

        public SpawnerStatus.Repository toStatus() {
            return switch (credential) {
                case CredentialSource.Token token ->
                    new SpawnerStatus.Repository(apiUrl.toString(), repo.toString(), token.key(), null);
                case CredentialSource.App app ->
                    new SpawnerStatus.Repository(apiUrl.toString(), repo.toString(), app.key(), app.id());
                case CredentialSource.Broker _ ->
                    new SpawnerStatus.Repository(apiUrl.toString(), repo.toString(), null, null);
            };
        }
    }

    private IssueRun() {}

    public static Target target(Run run) throws Refusal {
        DeliverySpec delivery = run.recipe().delivery();
        if (delivery == null) {
            throw new Refusal("NoDelivery", "issues needs a recipe with delivery");
        }
        CourierPlan plan = Deliveries.plan(run, delivery, Repos.clones(run), Network.DIRECT);
        return new Target(
                plan.pullRequest().apiUrl(),
                plan.pullRequest().target(),
                requireNonNull(plan.remote().credential()));
    }

    /** A redelivery is for the issue that its original was for. */
    static Optional<String> number(Run run) {
        Agent agent = run.redelivery() == null ? run.agent() : run.redelivery().original();
        return Optional.ofNullable(agent.getMetadata().getAnnotations().get(ANNOTATION))
                .filter(number -> number.matches("\\d+"));
    }

    static Optional<String> followUp(Run run) {
        return number(run).map(_ -> run.spec().parameters().get(FOLLOW_UP));
    }
}

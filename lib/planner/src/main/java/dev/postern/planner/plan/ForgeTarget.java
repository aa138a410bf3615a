package dev.postern.planner.plan;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.Reason;
import dev.postern.crds.SpawnerStatus;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.RepoName;
import java.net.URI;
import java.util.Map;

/** A repository on a forge, and the way to it. */
public record ForgeTarget(URI apiUrl, RepoName repo, CredentialSource credential) {
    public static ForgeTarget of(CourierPlan plan) {
        return new ForgeTarget(
                plan.pullRequest().apiUrl(),
                plan.pullRequest().target(),
                requireNonNull(plan.remote().credential()));
    }

    /** @param parameters for a broker, whose credential is not put into status */
    public static ForgeTarget of(SpawnerStatus.Repository stored, Map<String, String> parameters) throws Refusal {
        URI api = URI.create(stored.apiUrl());
        String key = stored.secretKey();
        CredentialSource credential = key == null
                ? RepoPlans.broker(parameters)
                        .orElseThrow(() -> new Refusal(
                                Reason.NO_CREDENTIAL,
                                "parameters",
                                "the broker for " + stored.name() + " is no longer among the parameters"))
                : stored.appId() == null
                        ? new CredentialSource.Token(key)
                        : new CredentialSource.App(stored.appId(), key, api);
        return new ForgeTarget(api, RepoName.parse(stored.name()).orElseThrow(), credential);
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

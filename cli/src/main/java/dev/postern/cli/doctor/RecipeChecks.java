package dev.postern.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.cli.commands.AgentOptions;
import dev.postern.cli.commands.ClusterConnection;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.GitHttpEndpoint;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.plan.RunRequirements;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Whether a recipe has its keys, and whether its credentials do what a run will ask of them. */
public record RecipeChecks(ClusterConnection cluster, AgentOptions parameters, CheckResults checks) {
    /** On each of its Stations. */
    public void examine(String recipe) throws RunFailure {
        RecipeLookup recipes = cluster.recipes();
        for (String station : recipes.stationsFor(recipe)) {
            if (checks.check(station + " is found", () -> resolve(recipes, station))) {
                examine(station, resolve(recipes, station), recipes.settings().pods());
            }
        }
    }

    private RunRequest resolve(RecipeLookup recipes, String station) throws RunFailure {
        return recipes.resolve(parameters.over(AgentSpec.of(station)));
    }

    private void examine(String name, RunRequest run, PodSettings settings) throws RunFailure {
        RunRequirements requirements;
        try {
            Refusal.insteadOfCrash(() -> RunManifests.render(Placeholders.withSamples(run), settings));
            requirements = RunRequirements.of(run, settings);
        } catch (Refusal refusal) {
            boolean brokered =
                    refusal.reason() == Reason.NO_CREDENTIAL && refusal.field().equals("resources.repos[0]");
            checks.add(new CheckResults.Result(
                    name + " can run",
                    brokered ? CheckResults.Status.UNKNOWN : CheckResults.Status.FAILED,
                    refusal.field() + ": " + refusal.explanation()));
            return;
        }
        checks.check(name + " has its keys", () -> keys(requirements));
        try (RepositoryAccess access = new RepositoryAccess(cluster)) {
            for (Remote repo : requirements.repos()) {
                checks.check(
                        name + " can clone " + repo.url(), () -> access.use(repo, TokenPermissions.READ, (_, _) -> {}));
            }
            CourierPlan delivery = requirements.delivery();
            if (delivery != null) {
                checks.check(
                        name + " can push, and " + delivery.branches().base() + " exists",
                        () -> push(access, delivery));
                checks.check(
                        name + " can reach the pull requests of "
                                + delivery.pullRequest().target().repo(),
                        () -> api(access, delivery));
            }
        }
    }

    public Map<String, String> secret() throws RunFailure {
        return Optional.ofNullable(
                        cluster.client().secrets().withName(Api.SECRET).get())
                .map(Secret::getData)
                .orElseThrow(() -> new RunFailure("the Secret " + Api.SECRET + " is missing"));
    }

    private void keys(RunRequirements requirements) throws RunFailure {
        Map<String, String> data =
                requirements.keys().isEmpty() && requirements.modelKeys().isEmpty() ? Map.of() : secret();
        UnaryOperator<String> value = key -> new String(Base64.getDecoder().decode(data.getOrDefault(key, "")), UTF_8);
        List<String> missing = new ArrayList<>(requirements.keys().stream()
                .filter(key -> !data.containsKey(key))
                .toList());
        if (!requirements.modelKeys().isEmpty()
                && requirements.modelKeys().stream().map(value).allMatch(String::isBlank)) {
            missing.add(String.join(" or ", requirements.modelKeys()));
        }
        if (!missing.isEmpty()) {
            throw new RunFailure(Api.SECRET + " has no key " + String.join(", ", missing));
        }
        for (String key : requirements.headerKeys()) {
            HeaderLines.parse("the key " + key, value.apply(key));
        }
    }

    private static void push(RepositoryAccess access, CourierPlan plan) throws RunFailure {
        access.use(plan.remote(), TokenPermissions.PUSH, (url, credential) -> {
            if (!GitHttpEndpoint.branchesForPush(access.http(), url, requireNonNull(credential))
                    .contains(plan.branches().base())) {
                throw new RunFailure("the base branch " + plan.branches().base() + " was not found in " + url);
            }
            if (!Forges.forge(
                            access.http(),
                            plan.pullRequest()
                                    .target()
                                    .withRepo(requireNonNull(plan.remote().name())),
                            credential)
                    .hasPushPermission()) {
                throw new RunFailure("the credential may not push to " + url);
            }
        });
    }

    private static void api(RepositoryAccess access, CourierPlan plan) throws RunFailure {
        RepoName target = plan.pullRequest().target().repo();
        access.use(
                requireNonNull(plan.remote().credential()),
                target,
                TokenPermissions.WRITE_PULL_REQUESTS,
                credential -> Forges.forge(access.http(), plan.pullRequest().target(), credential)
                        .findOpen(new HeadAndBase(target, target, plan.branches())));
    }
}

package dev.postern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.crds.AgentSpec;
import dev.postern.crds.Api;
import dev.postern.forge.Comparison;
import dev.postern.forge.Forge;
import dev.postern.forge.GitServer;
import dev.postern.forge.Permissions;
import dev.postern.operator.render.Manifests;
import dev.postern.operator.render.Needs;
import dev.postern.operator.render.Placeholders;
import dev.postern.operator.render.PodSettings;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.HeaderLines;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Whether a recipe has its keys, and whether its credentials do what a run will ask of them. */
record RecipeChecks(Connection cluster, Parameters parameters, Checks checks) {
    /** On each of its Stations. */
    void examine(String recipe) throws RunFailure {
        Recipes recipes = cluster.recipes();
        for (String station : recipes.stationsFor(recipe)) {
            if (checks.check(station + " is found", () -> resolve(recipes, station))) {
                examine(station, resolve(recipes, station), recipes.settings().pods());
            }
        }
    }

    private Run resolve(Recipes recipes, String station) throws RunFailure {
        return recipes.resolve(parameters.over(AgentSpec.of(station)));
    }

    private void examine(String name, Run run, PodSettings settings) throws RunFailure {
        Needs needs;
        try {
            Refusal.insteadOfCrash(() -> Manifests.render(Placeholders.withSamples(run), settings));
            needs = Needs.of(run, settings);
        } catch (Refusal refusal) {
            boolean brokered =
                    refusal.reason().equals("NoCredential") && refusal.field().equals("resources.repos[0]");
            checks.add(new Checks.Result(
                    name + " can run",
                    brokered ? Checks.Status.UNKNOWN : Checks.Status.FAILED,
                    refusal.field() + ": " + refusal.explanation()));
            return;
        }
        checks.check(name + " has its keys", () -> keys(needs));
        try (Access access = new Access(cluster)) {
            for (Remote repo : needs.repos()) {
                checks.check(name + " can clone " + repo.url(), () -> access.use(repo, Permissions.READ, (_, _) -> {}));
            }
            CourierPlan delivery = needs.delivery();
            if (delivery != null) {
                checks.check(
                        name + " can push, and " + delivery.branches().base() + " exists",
                        () -> push(access, delivery));
                checks.check(
                        name + " can reach the pull requests of "
                                + delivery.pullRequest().target(),
                        () -> api(access, delivery));
            }
        }
    }

    Map<String, String> secret() throws RunFailure {
        return Optional.ofNullable(
                        cluster.client().secrets().withName(Api.SECRET).get())
                .map(Secret::getData)
                .orElseThrow(() -> new RunFailure("the Secret " + Api.SECRET + " is missing"));
    }

    private void keys(Needs needs) throws RunFailure {
        Map<String, String> data = needs.keys().isEmpty() && needs.modelKeys().isEmpty() ? Map.of() : secret();
        UnaryOperator<String> value = key -> new String(Base64.getDecoder().decode(data.getOrDefault(key, "")), UTF_8);
        List<String> missing = new ArrayList<>(
                needs.keys().stream().filter(key -> !data.containsKey(key)).toList());
        if (!needs.modelKeys().isEmpty()
                && needs.modelKeys().stream().map(value).allMatch(String::isBlank)) {
            missing.add(String.join(" or ", needs.modelKeys()));
        }
        if (!missing.isEmpty()) {
            throw new RunFailure(Api.SECRET + " has no key " + String.join(", ", missing));
        }
        for (String key : needs.headerKeys()) {
            HeaderLines.parse("the key " + key, value.apply(key));
        }
    }

    private static void push(Access access, CourierPlan plan) throws RunFailure {
        access.use(plan.remote(), Permissions.PUSH, (url, credential) -> {
            if (!GitServer.branchesForPush(access.http(), url, requireNonNull(credential))
                    .contains(plan.branches().base())) {
                throw new RunFailure("the base branch " + plan.branches().base() + " was not found in " + url);
            }
            if (!Forge.of(
                            access.http(),
                            plan.pullRequest().apiUrl(),
                            requireNonNull(plan.remote().name()),
                            credential)
                    .letsPushThrough()) {
                throw new RunFailure("the credential may not push to " + url);
            }
        });
    }

    private static void api(Access access, CourierPlan plan) throws RunFailure {
        RepoName target = plan.pullRequest().target();
        access.use(
                requireNonNull(plan.remote().credential()),
                target,
                Permissions.PROPOSE,
                credential -> Forge.of(access.http(), plan.pullRequest().apiUrl(), target, credential)
                        .findOpen(new Comparison(target, target, plan.branches())));
    }
}

package dev.postern.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.crds.Api;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.plan.RunRequirements;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.DeliveryResolver;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Checks that a recipe is valid, that its keys exist, and that its credentials can do what a run needs. */
public record RecipeChecks(KubernetesClient client, RecipeLookup recipes, CheckResults results) {
    public void checkSecretExists() {
        results.check("the Secret " + Api.SECRET + " exists", this::secretData);
    }

    public void checkRun(AgentSpec spec) throws RunFailure {
        String name = spec.stationRef();
        Optional<RunRequirements> requirements = results.checkAndGet(name + " exists", () -> recipes.resolve(spec))
                .flatMap(run -> requirementsOf(name, run));
        if (requirements.isPresent()) {
            results.check(name + " has the keys that it needs in " + Api.SECRET, () -> checkKeys(requirements.get()));
            checkRepositories(name, requirements.get());
        }
    }

    /** Records a result, and returns empty, if the operator would reject the run. */
    private Optional<RunRequirements> requirementsOf(String name, RunRequest run) {
        try {
            return Optional.of(Rejection.insteadOfCrash(
                    () -> RunRequirements.of(recipes.planner().validate(Placeholders.withSamples(run)))));
        } catch (Rejection rejection) {
            // A recipe without a credential is valid if each of its Agents names a broker.
            boolean mayUseBroker = rejection.problems().equals(List.of(DeliveryResolver.MISSING_CREDENTIAL));
            results.add(new CheckResults.Result(
                    name + " is valid",
                    mayUseBroker ? CheckResults.Status.UNKNOWN : CheckResults.Status.FAILED,
                    ErrorMessages.describe(rejection)));
            return Optional.empty();
        }
    }

    private Map<String, String> secretData() throws RunFailure {
        return Optional.ofNullable(client.secrets()
                        .inNamespace(recipes.namespace())
                        .withName(Api.SECRET)
                        .get())
                .map(Secret::getData)
                .orElseThrow(() -> new RunFailure(
                        "the Secret " + Api.SECRET + " is missing. Create it with: kubectl -n " + recipes.namespace()
                                + " create secret generic " + Api.SECRET + " --from-literal=KEY=VALUE"));
    }

    private void checkKeys(RunRequirements requirements) throws RunFailure {
        if (requirements.keys().isEmpty() && requirements.modelKeys().isEmpty()) {
            return;
        }
        Map<String, String> data = secretData();
        UnaryOperator<String> value = key -> new String(Base64.getDecoder().decode(data.getOrDefault(key, "")), UTF_8);
        List<String> missing = new ArrayList<>(requirements.keys().stream()
                .filter(key -> !data.containsKey(key))
                .toList());
        if (!requirements.modelKeys().isEmpty()
                && requirements.modelKeys().stream().map(value).allMatch(String::isBlank)) {
            missing.add(String.join(" or ", requirements.modelKeys()));
        }
        if (!missing.isEmpty()) {
            throw new RunFailure("the Secret " + Api.SECRET + " has no key " + String.join(", and no key ", missing)
                    + ". Add " + (missing.size() == 1 ? "it" : "them") + " to the Secret");
        }
        for (String key : requirements.headerKeys()) {
            HeaderLines.parse("the key " + key, value.apply(key));
        }
    }

    private void checkRepositories(String name, RunRequirements requirements) throws RunFailure {
        try (RepositoryAccess access = new RepositoryAccess(client, recipes)) {
            for (Remote repo : requirements.repos()) {
                // To locate a repository is to make the first request of a clone.
                results.check(
                        name + " can clone " + repo.url(),
                        () -> access.withRepository(repo, TokenPermissions.READ, (_, _) -> {}));
            }
            CourierPlan delivery = requirements.delivery();
            if (delivery != null) {
                results.check(
                        name + " can push, and its base branch "
                                + delivery.branches().base() + " exists",
                        () -> checkPush(access, delivery));
                results.check(
                        name + " can read the pull requests of "
                                + delivery.pullRequest().target().repo(),
                        () -> checkPullRequestApi(access, delivery));
            }
        }
    }

    private static void checkPush(RepositoryAccess access, CourierPlan plan) throws RunFailure {
        String base = plan.branches().base();
        access.withRepository(plan.remote(), TokenPermissions.PUSH, (url, credential) -> {
            if (!GitHttpEndpoint.branchesForPush(access.http(), url, requireNonNull(credential))
                    .contains(base)) {
                throw new RunFailure("the base branch " + base + " was not found in " + url
                        + ". Correct delivery.pullRequest.base in the recipe");
            }
            ForgeRef source = plan.pullRequest()
                    .target()
                    .withRepo(requireNonNull(plan.remote().name()));
            if (!Forges.forge(access.http(), source, credential).hasPushPermission()) {
                throw new RunFailure(
                        "the credential may not push to " + url + ". Give it write access to the repository");
            }
        });
    }

    private static void checkPullRequestApi(RepositoryAccess access, CourierPlan plan) throws RunFailure {
        RepoName target = plan.pullRequest().target().repo();
        access.withCredential(
                requireNonNull(plan.remote().credential()),
                target,
                TokenPermissions.WRITE_PULL_REQUESTS,
                credential -> Forges.forge(access.http(), plan.pullRequest().target(), credential)
                        .findOpen(new HeadAndBase(target, target, plan.branches())));
    }
}

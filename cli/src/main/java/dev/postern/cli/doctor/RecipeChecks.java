package dev.postern.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.net.HeaderLines;
import dev.postern.common.secrets.SigningKeyText;
import dev.postern.common.text.Text;
import dev.postern.crds.Api;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.budget.AgentBudget;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.planner.plan.RunRequirements;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.DeliveryResolver;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.validate.BudgetRules;
import dev.postern.protocol.model.ModelPlan;
import dev.postern.protocol.model.ModelPrice;
import dev.postern.protocol.remote.Remote;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Checks that a recipe is valid, that its keys exist, and that its credentials can do what a run needs. */
public record RecipeChecks(KubernetesClient client, RecipeLookup recipes, CheckResults results) {
    public void checkSecretExists() {
        results.check("the Secret " + Api.SECRET + " exists", () -> secretData(List.of("KEY")));
    }

    public void checkRun(AgentSpec spec) throws RunFailure {
        String name = spec.stationRef();
        Optional<RunRequest> request = results.checkAndGet(name + " exists", () -> recipes.resolve(spec));
        Optional<ResolvedRun> run = request.flatMap(found -> validate(name, found));
        if (run.isPresent()) {
            RunRequirements requirements = RunRequirements.of(run.get());
            results.checkSilently(
                    name + " can run under its AgentBudgets", () -> checkBudgets(request.orElseThrow(), run.get()));
            boolean hasKeys =
                    results.check(name + " has the keys that it needs in " + Api.SECRET, () -> checkKeys(requirements));
            requirements
                    .configMaps()
                    .forEach(skills -> results.check(
                            name + " has its skills in the ConfigMap " + skills, () -> checkConfigMap(skills)));
            try (RepositoryAccess access = new RepositoryAccess(client, recipes)) {
                RunRequirements.Model model = requirements.model();
                if (model != null) {
                    results.check(
                            name + " has a model key that its provider accepts",
                            () -> checkModelKey(model, hasKeys, access));
                    results.checkSilently("the chart has a price for the model of " + name, () -> checkPrice(model));
                }
                checkRepositories(name, requirements, access);
                new NetworkChecks(client, recipes, results).run(name, requirements.hosts());
            }
        }
    }

    public void checkSpawnersAndCampaigns(Predicate<String> isOfStation) {
        results.checkSilently("the spawners and campaigns can be checked", () -> {
            try (RepositoryAccess access = new RepositoryAccess(client, recipes)) {
                client.resources(AgentSpawner.class).list().getItems().stream()
                        .filter(spawner -> isOfStation.test(spawner.getSpec().stationRef()))
                        .forEach(spawner -> new SpawnerChecks(spawner, recipes, access, results).run());
                client.resources(AgentCampaign.class).list().getItems().stream()
                        .filter(campaign -> isOfStation.test(campaign.getSpec().stationRef()))
                        .forEach(campaign -> new SelectionChecks(recipes, access, results)
                                .run(
                                        "the campaign " + campaign.getMetadata().getName(),
                                        new CampaignAgents(campaign).sampleSpec(),
                                        campaign.getSpec().repos()));
            }
        });
    }

    private void checkBudgets(RunRequest request, ResolvedRun run) throws RunFailure {
        Map<String, String> labels = recipes.catalog()
                .recipe(run.identity().recipe())
                .map(recipe -> recipe.getMetadata().getLabels())
                .orElse(Map.of());
        try {
            for (AgentBudget budget : client.resources(AgentBudget.class).list().getItems()) {
                String name = budget.getMetadata().getName();
                OptionalDouble limit =
                        budget.getSpec().covers(labels) ? BudgetRules.limitOf(run, name) : OptionalDouble.empty();
                if (limit.isPresent()) {
                    recipes.planner().validateUnderBudget(Placeholders.withSamples(request), limit.getAsDouble(), name);
                    BudgetRules.checkCanFit(limit.getAsDouble(), budget);
                }
            }
        } catch (Rejection rejection) {
            throw new RunFailure(rejection.explanation());
        }
    }

    private static void checkPrice(RunRequirements.Model model) throws RunFailure {
        ModelPlan plan = model.gateway();
        if (plan != null
                && model.fullId()
                        .filter(id -> ModelPrice.find(plan.prices(), id).isEmpty())
                        .isPresent()) {
            throw CheckResults.Inconclusive.warning(
                    model.id() + " will count at its provider's highest prices. Add it to the chart's run.prices");
        }
    }

    private void checkModelKey(RunRequirements.Model model, boolean hasKeys, RepositoryAccess access)
            throws RunFailure {
        if (!hasKeys) {
            throw CheckResults.Inconclusive.notTried("the check of the keys did not pass");
        }
        new ModelKeyCheck(
                        access.http(),
                        key -> secret().map(data -> data.get(key)).map(Base64.getDecoder()::decode))
                .run(model);
    }

    /** Records a result, and returns empty, if the operator would reject the run. */
    private Optional<ResolvedRun> validate(String name, RunRequest run) {
        try {
            return Optional.of(recipes.planner().validate(Placeholders.withSamples(run)));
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

    private Optional<Map<String, String>> secret() {
        return Optional.ofNullable(client.secrets()
                        .inNamespace(recipes.namespace())
                        .withName(Api.SECRET)
                        .get())
                .map(Secret::getData);
    }

    private Map<String, String> secretData(List<String> neededKeys) throws RunFailure {
        String flags =
                neededKeys.stream().map(key -> " --from-file=" + key + "=FILE").collect(joining());
        return secret().orElseThrow(
                        () -> new RunFailure("the Secret " + Api.SECRET + " is missing. Create it with: kubectl -n "
                                + recipes.namespace() + " create secret generic " + Api.SECRET + flags));
    }

    private void checkKeys(RunRequirements requirements) throws RunFailure {
        if (requirements.keys().isEmpty() && requirements.modelKeys().isEmpty()) {
            return;
        }
        Map<String, String> data = secretData(Stream.concat(
                        requirements.keys().stream(),
                        requirements.modelKeys().stream().limit(1))
                .toList());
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
        for (String key : requirements.keys()) {
            if (Text.trimSecret(value.apply(key)).isBlank()) {
                throw CheckResults.Inconclusive.warning("the key " + key + " of " + Api.SECRET + " is empty");
            }
        }
        for (String key : requirements.headerKeys()) {
            HeaderLines.parse("the key " + key, value.apply(key));
        }
        String signingKey = requirements.delivery() == null
                ? null
                : requirements.delivery().commits().signingKey();
        if (signingKey != null) {
            SigningKeyText.clean(signingKey, value.apply(signingKey));
        }
    }

    private void checkConfigMap(String name) throws RunFailure {
        if (client.configMaps().inNamespace(recipes.namespace()).withName(name).get() == null) {
            throw new RunFailure("the namespace " + recipes.namespace()
                    + " has no such ConfigMap. Create it, or remove it from the recipe's skills");
        }
    }

    private void checkRepositories(String name, RunRequirements requirements, RepositoryAccess access) {
        for (Remote repo : requirements.repos()) {
            // withRepository makes the first request of a clone, so the action has nothing left to do.
            results.check(
                    name + " can clone " + repo.url(),
                    () -> access.withRepository(repo, TokenPermissions.READ, (_, _) -> {}));
        }
        if (requirements.delivery() != null) {
            new DeliveryChecks(name, requirements.delivery(), access, results).run();
        }
    }
}

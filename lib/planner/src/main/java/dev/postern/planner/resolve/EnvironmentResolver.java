package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.postern.agents.spi.Capability;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.run.RunEnvironment;
import dev.postern.planner.run.RunModels;
import dev.postern.planner.run.SecretKey;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.model.ModelApi;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of the recipe's and the Station's variables go to the agent's container, and which to the gateway's.
 * Only a recipe can give the agent a model's key. The model that an Agent chooses can only take one away.
 */
final class EnvironmentResolver {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\(([^$()]+)\\)");

    private EnvironmentResolver() {}

    static RunEnvironment resolve(Recipe recipe, Container container, RunModels models) {
        Variables all =
                new Variables(recipe.resources().variables(), recipe.resources().mappings(), container.getEnv());
        if (models.usesRecipesModel() && !models.ofRun().choice().has(Capability.MODEL_CALLS)) {
            // Postern knows of no model that the recipe's command calls, so the command gets every variable.
            return new RunEnvironment(all, all.filter(_ -> false, _ -> false), List.of(), Set.of());
        }
        Set<String> fromRecipe = withheldFromRecipe(all, models);
        Set<SecretKey> modelKeys = modelKeys(all, fromRecipe);
        Set<String> fromStation = withheldFromStation(container, fromRecipe, modelKeys, models);
        Set<String> expanded = expanded(container.getEnv());
        Predicate<EnvVar> leavesAgent = variable ->
                fromStation.contains(Variables.nameOf(variable)) && !expanded.contains(Variables.nameOf(variable));
        Predicate<String> forGateway = name ->
                models.ofRun().gatewayApi().filter(api -> api.owns(name)).isPresent();
        return new RunEnvironment(
                all.filter(name -> !fromRecipe.contains(name), leavesAgent.negate()),
                all.filter(forGateway, leavesAgent.and(variable -> forGateway.test(Variables.nameOf(variable)))),
                List.copyOf(fromStation),
                modelKeys);
    }

    /**
     * The variables of each API that the recipe's models use. A key under another API's name is for the agent's tools,
     * unless it is the very key that the gateway holds.
     */
    private static Set<String> withheldFromRecipe(Variables all, RunModels models) {
        Set<String> names =
                models.apis().flatMap(api -> api.variables().stream()).collect(Collectors.toCollection(TreeSet::new));
        models.ofRun().directVariables().forEach(names::remove);
        Set<SecretKey> ofGateway = models.gatewayApis()
                .flatMap(api -> Stream.concat(defaultKeys(api), all.sources(api.credentials()::contains)))
                .collect(toSet());
        ModelApi.allCredentials().stream()
                .filter(name -> all.sources(name::equals).anyMatch(ofGateway::contains))
                .forEach(names::add);
        return names;
    }

    private static Set<SecretKey> modelKeys(Variables all, Set<String> fromRecipe) {
        Set<SecretKey> keys = Stream.concat(
                        Stream.of(ModelApi.values()).flatMap(EnvironmentResolver::defaultKeys),
                        all.sources(ModelApi.allCredentials()::contains))
                .collect(Collectors.toCollection(HashSet::new));
        all.filter(name -> !fromRecipe.contains(name), _ -> false)
                .sources(_ -> true)
                .forEach(keys::remove);
        return keys;
    }

    /** Every API's keys, whichever model runs, and each other name that the Station gives to one of them. */
    private static Set<String> withheldFromStation(
            Container container, Set<String> fromRecipe, Set<SecretKey> modelKeys, RunModels models) {
        Set<String> names = new TreeSet<>(ModelApi.allCredentials());
        container.getEnv().stream()
                .filter(variable ->
                        SecretKey.of(variable).filter(modelKeys::contains).isPresent())
                .map(Variables::nameOf)
                .forEach(names::add);
        container.getEnvFrom().stream()
                .flatMap(source -> namesFrom(source, modelKeys))
                .forEach(names::add);
        models.ofRun().directVariables().forEach(names::remove);
        names.addAll(fromRecipe);
        return names;
    }

    private static Stream<String> namesFrom(EnvFromSource source, Set<SecretKey> modelKeys) {
        Stream<String> stored = Stream.ofNullable(source.getSecretRef())
                .flatMap(reference ->
                        modelKeys.stream().filter(key -> key.secret().equals(reference.getName())))
                .map(SecretKey::key);
        return Stream.concat(ModelApi.allCredentials().stream(), stored)
                .map(key -> requireNonNullElse(source.getPrefix(), "") + key);
    }

    /**
     * The variables on either side of a {@code $(NAME)}. The kubelet expands that within one container, so these stay
     * where they are until the supervisor removes them.
     */
    private static Set<String> expanded(List<EnvVar> variables) {
        return variables.stream()
                .flatMap(variable -> REFERENCE
                        .matcher(requireNonNullElse(variable.getValue(), ""))
                        .results()
                        .flatMap(reference -> Stream.of(Variables.nameOf(variable), reference.group(1))))
                .collect(toSet());
    }

    private static Stream<SecretKey> defaultKeys(ModelApi api) {
        return api.keyVariables().stream().map(SecretKey::inAgentSecrets);
    }
}

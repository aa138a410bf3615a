package dev.postern.planner.validate;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.definition.Resources;
import dev.postern.planner.container.ExposedKey;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.resolve.RunOptions;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.SecretKey;
import dev.postern.planner.run.SecretUse;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows each secret of a run to the containers that get it, and rejects any route to untrusted code. */
final class CredentialRules {

    /** Keys of {@code agent-secrets} that neither the agent nor the Station's own containers may read. */
    private record ProtectedKeys(String description, Set<String> keys) {}

    private CredentialRules() {}

    static void check(Recipe recipe, ResolvedRecipe resolved, RunOptions options, Problems problems) {
        List<ProtectedKeys> protectedKeys = protectedKeys(recipe, resolved);
        for (RunContainer container : RunContainers.all()) {
            container.exposedKeys(resolved).forEach(key -> checkExposed(container, key, protectedKeys, problems));
        }
        // A recipe may pass such a key to the agent on purpose, but a Station would expose it by accident.
        List<ProtectedKeys> protectedFromStation = Stream.concat(
                        protectedKeys.stream(),
                        Stream.of(new ProtectedKeys(
                                "a remote MCP server's credential",
                                resolved.remoteMcpServers().stream()
                                        .flatMap(server -> server.secrets().values().stream())
                                        .collect(toSet()))))
                .toList();
        Set<SecretUse> notYetReported = new HashSet<>();
        for (SecretUse use : resolved.station().secretUses()) {
            protectedFromStation.stream()
                    .filter(credential -> use.readsAnyOf(Api.SECRET, credential.keys()))
                    .findFirst()
                    .ifPresentOrElse(
                            credential -> problems.add(exposedByStation(use, credential)),
                            () -> notYetReported.add(use));
        }
        checkGatewayHasNoGitKey(resolved, problems);
        if ((!options.redelivery() || recipe.verify() != null)
                && resolved.agent().models().gatewayApis().findAny().isPresent()) {
            resolved.station().secretsMountedInAgent().stream()
                    .filter(notYetReported::contains)
                    .forEach(use ->
                            checkNoModelKey(use, resolved.agent().environment().modelKeys(), problems));
        }
    }

    /** Without delivery the agent may push by itself, so only an App's private key is protected among the git credentials. */
    private static List<ProtectedKeys> protectedKeys(Recipe recipe, ResolvedRecipe resolved) {
        Set<String> appKeys = recipe.resources().repos().stream()
                .flatMap(repo -> Stream.ofNullable(repo.githubApp()))
                .map(Resources.GitHubAppRef::keySecret)
                .collect(toSet());
        return List.of(
                new ProtectedKeys("the git credential", recipe.delivery() == null ? appKeys : resolved.gitKeys()),
                new ProtectedKeys(
                        "the signing credential",
                        Optional.ofNullable(recipe.delivery())
                                .map(DeliverySpec::signingKey)
                                .map(Set::of)
                                .orElse(Set.of())),
                new ProtectedKeys(
                        "a sink credential", Set.copyOf(resolved.sinks().secretKeys())),
                new ProtectedKeys(
                        "the budgeted model credential",
                        recipe.hasBudget() ? Set.copyOf(gatewayKeys(resolved)) : Set.of()));
    }

    private static List<String> gatewayKeys(ResolvedRecipe resolved) {
        return resolved.gatewayModel() == null
                ? List.of()
                : resolved.gatewayModel().secretKeys();
    }

    private static void checkExposed(
            RunContainer container, ExposedKey exposed, List<ProtectedKeys> protectedKeys, Problems problems) {
        protectedKeys.stream()
                .filter(credential -> credential.keys().contains(exposed.key()))
                .findFirst()
                .ifPresent(credential -> problems.add(
                        Reason.CREDENTIAL_MAPPED,
                        exposed.field(),
                        credential.description() + "'s key " + exposed.key() + " is also mapped into the "
                                + container.name() + ", as " + exposed.exposedAs()
                                + ": remove that mapping, or give it a key of its own"));
    }

    private static Problem exposedByStation(SecretUse use, ProtectedKeys credential) {
        return new Problem(
                Reason.CREDENTIAL_ROUTE,
                use.field(),
                "the Station's " + use.description() + " would expose " + credential.description() + " in " + Api.SECRET
                        + ": select only other keys of that Secret, or use another Secret");
    }

    private static void checkGatewayHasNoGitKey(ResolvedRecipe resolved, Problems problems) {
        gatewayKeys(resolved).stream()
                .filter(resolved.gitKeys()::contains)
                .forEach(
                        key -> problems.add(
                                Reason.CREDENTIAL_MAPPED,
                                "resources.secrets",
                                "the git credential's key " + key
                                        + " is also the model's, but the gateway may hold no git credential: give each a key of its own"));
    }

    /** The supervisor can withhold a variable from the agent, but not a file. */
    private static void checkNoModelKey(SecretUse mounted, Set<SecretKey> modelKeys, Problems problems) {
        if (modelKeys.stream().anyMatch(key -> mounted.readsAnyOf(key.secret(), Set.of(key.key())))) {
            problems.add(
                    Reason.CREDENTIAL_ROUTE,
                    mounted.field(),
                    "the Station's " + mounted.description() + " would give the agent a model's key in "
                            + mounted.secret() + ": list only other keys in its items");
        }
    }
}

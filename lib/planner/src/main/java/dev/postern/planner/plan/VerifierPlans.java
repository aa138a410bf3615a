package dev.postern.planner.plan;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.common.net.ControlChannel;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedAgent;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.VerifierPlan;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes the verifier's plan. */
public final class VerifierPlans {
    private static final URI PROXY = URI.create("http://127.0.0.1:" + GatewayPlan.Proxy.PORT);

    private VerifierPlans() {}

    public static VerifierPlan of(ResolvedRun run, List<Path> writableFolders, List<Path> readOnlyMounts) {
        ResolvedRecipe recipe = run.recipe();
        DeliverySettings.Verifier verifier = recipe.verifier().orElseThrow();
        List<String> withheld = Stream.concat(
                        recipe.agent().environment().withheld().stream(), modelCredentials(recipe).stream())
                .distinct()
                .toList();
        return new VerifierPlan(
                recipe.directory(),
                EnvironmentPlans.of(variables(recipe), run.variables(), withheld),
                verifier.setup(),
                verifier.checks(),
                writableFolders.stream().map(Path::toString).toList(),
                readOnlyMounts.stream().map(Path::toString).toList(),
                recipe.network().unrestricted()
                        ? null
                        : new VerifierPlan.ClosedNetwork(recipe.needsGateway() ? PROXY : null),
                AgentPlans.gateway(recipe).filter(_ -> run.keptWork() != null).orElse(null),
                ControlChannel.VERIFIER_PORT);
    }

    /** The agent's variables, without the secrets that an agent which bypasses the gateway has for its model. */
    public static Variables variables(ResolvedRecipe recipe) {
        List<String> credentials = modelCredentials(recipe);
        Variables ofAgent = recipe.agent().environment().agent();
        Variables rest = ofAgent.filter(
                name -> !credentials.contains(name), variable -> !credentials.contains(Variables.nameOf(variable)));
        // A recipe's env holds no secret, and tests often need a made-up key there.
        return new Variables(ofAgent.values(), rest.mapped(), rest.station());
    }

    /** Whether one of the variables for the model's credential names a file at or below this path. */
    public static boolean holdsModelCredential(ResolvedRecipe recipe, Path mount) {
        Variables ofModel = recipe.agent()
                .environment()
                .agent()
                .filter(
                        modelCredentials(recipe)::contains,
                        variable -> modelCredentials(recipe).contains(Variables.nameOf(variable)));
        return Stream.concat(
                        ofModel.values().values().stream(),
                        ofModel.station().stream().map(EnvVar::getValue))
                .anyMatch(value -> (value + "/").startsWith(mount + "/"));
    }

    /** Postern does not know every provider's variables. If a run bypasses the gateway, every name that ends in {@code _API_KEY} therefore counts. */
    private static List<String> modelCredentials(ResolvedRecipe recipe) {
        ResolvedAgent agent = recipe.agent();
        boolean bypassesGateway = agent.model().has(Capability.MODEL_CALLS)
                && agent.models().ofRun().gatewayApi().isEmpty();
        Stream<String> direct = Stream.concat(
                ProviderSwitch.CLOUD_CREDENTIALS.stream(),
                agent.environment().agent().names().stream().filter(name -> name.endsWith("_API_KEY")));
        return Stream.concat(ModelApi.allCredentials().stream(), direct.filter(_ -> bypassesGateway))
                .toList();
    }
}

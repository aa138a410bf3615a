package dev.postern.planner.plan;

import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.ModelChoice;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.crds.Recipe;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.validate.CredentialRoutes;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.GatewayPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.McpServer;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each container of a run is told.
 *
 * @param gateway null for a run that has none
 * @param courier null for a run without delivery
 */
public record RunPlans(
        ResolvedRun resolved,
        InitPlan init,
        AgentPlan agent,
        String prompt,
        @Nullable GatewayPlan gateway,
        @Nullable CourierPlan courier,
        SinkPlans sinks) {
    /** No model has been paid yet, so a server that stays away is better reported than waited for. */
    private static final Duration CLONE_RETRIES = Duration.ofMinutes(2);

    public static RunPlans of(ResolvedRun resolved) throws Refusal {
        RunRequest run = resolved.run();
        Container agent = resolved.stationAgent();
        PodSettings settings = resolved.settings();
        checkExecution(run.recipe());
        NetworkSettings network = settings.network();
        ModelChoice choice = resolved.model();
        CliPlan cli = CliPlans.plan(run, choice);
        GatewayPlan gateway = GatewayPlans.plan(resolved).orElse(null);
        List<InitPlan.Clone> clones = RepoPlans.clones(run);
        // A Station that runs the agent image has all of it already.
        List<String> staged =
                RunRequest.given(agent.getImage()).orElse(settings.image()).equals(settings.image())
                                || run.redelivery() != null
                        ? List.of()
                        : Stream.concat(Stream.of("runtime"), choice.cli().installationFolder().stream())
                                .toList();

        DeliverySpec delivery = run.recipe().delivery();
        CourierPlan courier = delivery == null ? null : CourierPlans.plan(run, delivery, clones, network);
        InitPlan init = delivery == null || courier == null
                ? withoutDelivery(run, clones, staged, network)
                : withDelivery(run, clones, staged, author(delivery), courier);
        AgentPlan.Delivery handing = delivery == null || courier == null
                ? null
                : new AgentPlan.Delivery(
                        courier.branches(),
                        init.author(),
                        delivery.commitChanges() || !run.recipe().hasShell(),
                        courier.policy().describe(),
                        ControlChannel.COURIER_PORT);
        return new RunPlans(
                resolved,
                init,
                AgentPlans.plan(
                        resolved,
                        cli,
                        init.clones(),
                        handing,
                        gateway == null ? null : GatewayPlans.forSupervisor(resolved, gateway)),
                AgentPlans.prompt(run, choice),
                gateway,
                courier,
                SinkPlans.of(run, clones, agent, network));
    }

    private static InitPlan withoutDelivery(
            RunRequest run, List<InitPlan.Clone> clones, List<String> staged, NetworkSettings network) throws Refusal {
        if (run.redelivery() != null || run.continuesBranch()) {
            throw new Refusal(
                    Reason.NO_DELIVERY,
                    run.redelivery() == null ? "continueBranch" : "redeliver",
                    (run.redelivery() == null ? "continueBranch" : "redeliver") + " needs a recipe with delivery");
        }
        return new InitPlan(clones, null, Author.DEFAULT, staged, network, CLONE_RETRIES.toSeconds());
    }

    private static InitPlan withDelivery(
            RunRequest run, List<InitPlan.Clone> clones, List<String> staged, Author author, CourierPlan courier) {
        InitPlan.Clone first = clones.getFirst();
        return new InitPlan(
                courier.source() instanceof CourierPlan.Kept kept
                        ? List.of(first.startingAt(courier.remote(), kept.start()))
                        : Stream.concat(
                                        Stream.of(first.startingAt(courier.remote(), courier.recipeRef())),
                                        clones.stream().skip(1))
                                .toList(),
                new InitPlan.Delivery(
                        courier.branches(),
                        run.continuesBranch(),
                        run.hasGeneratedBranch(),
                        courier.recipeRef(),
                        courier.pullRequest().target(),
                        courier.pullRequest().mustBeOpen(),
                        run.redelivery() != null),
                author,
                staged,
                courier.network(),
                Math.min(CLONE_RETRIES.toSeconds(), courier.timeoutSeconds()));
    }

    private static Author author(DeliverySpec delivery) {
        return delivery.author() == null
                ? Author.DEFAULT
                : new Author(delivery.author().name(), delivery.author().email());
    }

    public PodSettings settings() {
        return resolved.settings();
    }

    public ResolvedStation station() {
        return resolved.station();
    }

    public Set<String> gitKeys() {
        return CredentialRoutes.gitKeys(resolved.run());
    }

    /** Null unless this is a redelivery, whose pod has no agent. */
    public CourierPlan.@Nullable Kept kept() {
        return courier != null && courier.source() instanceof CourierPlan.Kept kept ? kept : null;
    }

    /** The keys of {@code agent-secrets} that the agent or its MCP servers get, each with the name that it goes by. */
    public Map<String, String> agentKeys() {
        Stream<Map<String, String>> servers = agent.cli().mcpServers().stream().map(McpServer::secrets);
        Map<String, String> names = new TreeMap<>();
        Stream.concat(Stream.of(agent.secrets()), servers)
                .forEach(mapping -> mapping.forEach((name, key) -> names.put(key, name)));
        return names;
    }

    public List<String> gatewayKeys() {
        return gateway == null
                ? List.of()
                : Stream.concat(gateway.defaultKeys().stream(), gateway.mapped().values().stream())
                        .distinct()
                        .toList();
    }

    private static void checkExecution(Recipe recipe) throws Refusal {
        Recipe.Execution execution = requireNonNullElse(recipe.execution(), Recipe.Execution.INTERACTIVE);
        if (execution != Recipe.Execution.INTERACTIVE) {
            String name = execution.name().toLowerCase(Locale.ROOT);
            throw new Refusal(
                    Reason.UNSUPPORTED_EXECUTION,
                    "execution",
                    recipe.delivery() == null
                            ? "execution " + name + " is not supported: use interactive"
                            : "delivery needs execution interactive, not " + name);
        }
    }
}

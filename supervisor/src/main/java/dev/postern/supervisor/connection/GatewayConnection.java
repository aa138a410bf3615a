package dev.postern.supervisor.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.protocol.message.AllowedModels;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.ProxySettings;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The control channel to the gateway. The supervisor holds it, or the verifier in a pod that has no supervisor. */
public final class GatewayConnection implements Closeable {
    private static final String PLACEHOLDER = "postern-gateway-holds-the-key";
    private static final String GATEWAY_ENDED = "the gateway's container ended before the agent did";
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(10);

    private final AgentPlan.Gateway plan;
    private final ControlChannel channel;

    /** Completed by the gateway's last reply, with the reason why the run must fail, if it must. */
    private final CompletableFuture<Optional<String>> end = new CompletableFuture<>();

    private volatile CompletableFuture<Optional<String>> suspension = new CompletableFuture<>();
    private volatile @Nullable Double costUsd;

    public GatewayConnection(AgentPlan.Gateway plan, ControlChannel channel) {
        this.plan = plan;
        this.channel = channel;
    }

    /**
     * What the gateway offers the agent.
     *
     * @param environment it points the CLI at the gateway, and has a placeholder for the model's key
     * @param proxy null for a run that is not confined
     */
    public record Services(
            AgentEnvironment environment, @Nullable URI proxy, Map<String, URI> mcpServers) {
        public static Services none(AgentEnvironment environment) {
            return new Services(environment, null, Map.of());
        }
    }

    /** Sends the model's variables from this container to the gateway, and waits until that is ready. */
    public Services open(
            AgentCli cli, AllowedModels models, ContainerEnvironment container, Consumer<AgentOutcome> abort)
            throws RunFailure, IOException {
        AgentEnvironment agent = container.agent();
        AgentPlan.Model model = plan.model();
        // The operator leaves the model out for a switch that it can see, but not for one in the image or in envFrom.
        Optional<ProviderSwitch> providerSwitch = cli.providerSwitch(agent.variables());
        if (model != null && providerSwitch.isPresent()) {
            checkMayBypass(model, providerSwitch.get());
            // The agent gets back only the variables that its CLI needs for the other provider.
            agent = agent.with(container.withheldAmong(providerSwitch.get().neededVariables()));
            model = null;
        }
        channel.send(new GatewayMessage.Hello(
                model == null
                        ? null
                        : new GatewayMessage.Model(
                                container.withheldAmong(model.api().variables()), models),
                network(agent.variables())));
        GatewayReply.Ready ready = awaitReady(abort);
        if (model != null && ready.model() != null) {
            agent = agent.with(Map.of(
                    model.api().baseUrlVariable(),
                    ready.model().url().toString(),
                    cli.placeholderVariable(model.api(), ready.model().keyVariable()),
                    PLACEHOLDER));
        }
        return new Services(ProxySettings.exemptingLoopback(agent), ready.proxy(), ready.mcpServers());
    }

    /** Opens only the proxy. */
    public void openWithoutModel(Map<String, String> variables) throws RunFailure, IOException {
        channel.send(new GatewayMessage.Hello(null, network(variables)));
        awaitReady(_ -> {});
    }

    private GatewayReply.Ready awaitReady(Consumer<AgentOutcome> abort) throws RunFailure {
        GatewayReply reply = receive();
        if (!(reply instanceof GatewayReply.Ready ready)) {
            throw new RunFailure(stopReason(reply).orElse(GATEWAY_ENDED));
        }
        Thread.ofPlatform().daemon().start(() -> {
            GatewayReply last = receive();
            while (last instanceof GatewayReply.Suspended suspended) {
                costUsd = suspended.costUsd();
                suspension.complete(Optional.empty());
                last = receive();
            }
            Optional<String> failure = stopReason(last);
            end.complete(failure);
            failure.ifPresent(reason -> abort.accept(AgentOutcome.failed(reason)));
        });
        return ready;
    }

    private static void checkMayBypass(AgentPlan.Model model, ProviderSwitch providerSwitch) throws RunFailure {
        String cause = providerSwitch.variable() + ", which bypasses the gateway";
        if (model.bypassProblem() != null) {
            throw new RunFailure(model.bypassProblem() + " with " + cause);
        }
        List<String> unavailable = providerSwitch.neededVariables().stream()
                .filter(model.gatewayOnlyVariables()::contains)
                .toList();
        if (!unavailable.isEmpty()) {
            throw new RunFailure("the image or envFrom sets " + cause + ", but " + String.join(" and ", unavailable)
                    + " went to the gateway: set " + providerSwitch.variable()
                    + " in the Station's env or the recipe's, where the operator can see it");
        }
    }

    /** Call this when a round has ended. It returns why the run must fail, if it must: the last call may have exceeded the budget. */
    public Optional<String> suspend() {
        suspension = new CompletableFuture<>();
        send(new GatewayMessage.Suspend());
        return await(end.applyToEither(suspension, failure -> failure));
    }

    public void resume() {
        send(new GatewayMessage.Resume());
    }

    /** Waits until the gateway has logged its counts. */
    public void finish() {
        send(new GatewayMessage.Goodbye());
        await(end);
    }

    /** Returns the cost of the rounds that have ended, or null for a run without a model. */
    public @Nullable Double costUsd() {
        return costUsd;
    }

    private static Optional<String> await(CompletableFuture<Optional<String>> failure) {
        return failure.completeOnTimeout(
                        Optional.of("the gateway did not answer"), REPLY_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void send(GatewayMessage message) {
        try {
            channel.send(message);
        } catch (IOException _) {
            // The thread that reads the channel reports that it has closed.
        }
    }

    private NetworkSettings network(Map<String, String> variables) throws RunFailure, IOException {
        Path authorities = Path.of(variables.getOrDefault("NODE_EXTRA_CA_CERTS", ""));
        // The chart's file holds all the public authorities too, which the gateway has already.
        boolean own = Files.isRegularFile(authorities) && !authorities.startsWith(PodPaths.POD.stage());
        return NetworkSettings.of(variables, own ? Files.readString(authorities, ISO_8859_1) : plan.caBundle());
    }

    private GatewayReply receive() {
        try {
            return channel.receive(GatewayReply.class).orElse(new GatewayReply.Stop(GATEWAY_ENDED));
        } catch (IOException _) {
            return new GatewayReply.Stop(GATEWAY_ENDED);
        }
    }

    private static Optional<String> stopReason(GatewayReply reply) {
        return reply instanceof GatewayReply.Stop stop ? Optional.of(stop.reason()) : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

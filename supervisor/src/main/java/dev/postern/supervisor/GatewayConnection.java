package dev.postern.supervisor;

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
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.supervisor.process.ContainerEnvironment;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The supervisor's end of the control channel to the gateway. */
final class GatewayConnection implements Closeable {
    private static final String PLACEHOLDER = "postern-gateway-holds-the-key";
    private static final String GATEWAY_ENDED = "the model gateway's container ended before the agent did";
    private static final Duration GOODBYE_TIMEOUT = Duration.ofSeconds(10);

    private final AgentPlan.Gateway plan;
    private final ControlChannel channel;

    /** The reason why the run must fail, or none once every call is counted. */
    private final CompletableFuture<Optional<String>> finalFailure = new CompletableFuture<>();

    private volatile @Nullable Double costUsd;

    GatewayConnection(AgentPlan.Gateway plan, ControlChannel channel) {
        this.plan = plan;
        this.channel = channel;
    }

    /**
     * Sends the model's variables from this container to the gateway. Returns the agent's environment, which points the
     * CLI at the gateway and has a placeholder for the key.
     */
    AgentEnvironment open(
            AgentCli cli, AllowedModels models, ContainerEnvironment environment, Consumer<AgentOutcome> abort)
            throws RunFailure, IOException {
        // The operator leaves the gateway out for a switch that it can see, but not for one in the image or in envFrom.
        Optional<ProviderSwitch> providerSwitch =
                cli.providerSwitch(environment.agent().variables());
        if (providerSwitch.isPresent()) {
            return bypass(providerSwitch.get(), environment);
        }
        ModelApi api = plan.api();
        Map<String, String> variables = new HashMap<>(environment.agent().variables());
        channel.send(new GatewayMessage.Hello(environment.withheldAmong(api.variables()), models, network(variables)));
        GatewayReply reply = receive();
        if (!(reply instanceof GatewayReply.Ready ready)) {
            throw new RunFailure(stopReason(reply).orElse(GATEWAY_ENDED));
        }
        Thread.ofPlatform().daemon().start(() -> {
            GatewayReply last = receive();
            costUsd = last instanceof GatewayReply.Done done ? done.costUsd() : null;
            Optional<String> failure = stopReason(last);
            finalFailure.complete(failure);
            failure.ifPresent(reason -> abort.accept(AgentOutcome.failed(reason)));
        });
        variables.put(api.baseUrlVariable(), ready.url().toString());
        variables.put(cli.placeholderVariable(api, ready.keyVariable()), PLACEHOLDER);
        exemptFromProxy(ready.url().getHost(), variables);
        return environment.agent().with(variables);
    }

    private static void exemptFromProxy(String host, Map<String, String> variables) {
        if (variables.keySet().stream().anyMatch(name -> name.matches("(?i)(https?|all)_proxy"))) {
            String exempt = variables.getOrDefault("no_proxy", variables.getOrDefault("NO_PROXY", ""));
            // Most tools take * only as the whole value.
            String withHost = exempt.isEmpty() ? host : exempt.strip().equals("*") ? "*" : exempt + "," + host;
            Stream.of("no_proxy", "NO_PROXY").forEach(name -> variables.put(name, withHost));
        }
    }

    /** The agent gets back only the variables that its CLI needs for the other provider. */
    private AgentEnvironment bypass(ProviderSwitch providerSwitch, ContainerEnvironment environment)
            throws RunFailure, IOException {
        String cause = providerSwitch.variable() + ", which bypasses the gateway";
        if (plan.bypassProblem() != null) {
            throw new RunFailure(plan.bypassProblem() + " with " + cause);
        }
        List<String> unavailable = providerSwitch.neededVariables().stream()
                .filter(plan.gatewayOnlyVariables()::contains)
                .toList();
        if (!unavailable.isEmpty()) {
            throw new RunFailure("the image or envFrom sets " + cause + ", but " + String.join(" and ", unavailable)
                    + " went to the gateway: set " + providerSwitch.variable()
                    + " in the Station's env or the recipe's, where the operator can see it");
        }
        channel.send(new GatewayMessage.Bypass());
        finalFailure.complete(Optional.empty());
        return environment.agent().with(environment.withheldAmong(providerSwitch.neededVariables()));
    }

    /** Call this when the agent has ended. It returns why the run must fail, if it must: the last call may have exceeded the budget. */
    Optional<String> finish() {
        try {
            channel.send(new GatewayMessage.Goodbye());
        } catch (IOException _) {
            // The thread that reads the channel reports that it has closed.
        }
        return finalFailure
                .completeOnTimeout(
                        Optional.of("the model gateway did not answer"), GOODBYE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** Null until the gateway has counted every call. */
    @Nullable
    Double costUsd() {
        return costUsd;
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

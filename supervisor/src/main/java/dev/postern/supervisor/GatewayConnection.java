package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentOutcome;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.protocol.message.GatewayMessage;
import dev.postern.protocol.message.GatewayReply;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.ModelApi;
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

/** The supervisor's end of the line to the gateway. */
final class GatewayConnection implements Closeable {
    private static final String PLACEHOLDER = "postern-gateway-holds-the-key";
    private static final String DIED = "the model gateway's container ended before the agent did";
    private static final Duration LAST_WORD = Duration.ofSeconds(10);

    private final AgentPlan.Gateway plan;
    private final ControlChannel channel;

    /** The reason why the run must fail, or none once every call is counted. */
    private final CompletableFuture<Optional<String>> verdict = new CompletableFuture<>();

    GatewayConnection(AgentPlan.Gateway plan, ControlChannel channel) {
        this.plan = plan;
        this.channel = channel;
    }

    /**
     * Hands over what the Station has put among the variables for the model, and returns the agent's own, which lead
     * to the gateway instead.
     */
    AgentEnvironment open(AgentCli cli, String models, ContainerEnvironment environment, Consumer<AgentOutcome> giveUp)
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
        GatewayReply answer = next();
        if (!(answer instanceof GatewayReply.Ready ready)) {
            throw new RunFailure(objection(answer).orElse(DIED));
        }
        Thread.ofPlatform().daemon().start(() -> {
            Optional<String> objection = objection(next());
            verdict.complete(objection);
            objection.ifPresent(reason -> giveUp.accept(AgentOutcome.failed(1, reason)));
        });
        variables.put(api.baseUrlVariable(), ready.url().toString());
        variables.put(cli.placeholderVariable(api, ready.keyVariable()), PLACEHOLDER);
        if (variables.keySet().stream().anyMatch(name -> name.matches("(?i)(https?|all)_proxy"))) {
            String exempt = variables.getOrDefault("no_proxy", variables.getOrDefault("NO_PROXY", ""));
            Stream.of("no_proxy", "NO_PROXY")
                    .forEach(name -> variables.put(
                            name,
                            (exempt.isEmpty() ? "" : exempt + ",") + ready.url().getHost()));
        }
        return environment.agent().with(variables);
    }

    /** The agent gets back only the variables that its CLI needs for the other provider. */
    private AgentEnvironment bypass(ProviderSwitch providerSwitch, ContainerEnvironment environment)
            throws RunFailure, IOException {
        String cause = providerSwitch.variable() + ", which goes round the gateway";
        if (plan.bypassRefusal() != null) {
            throw new RunFailure(plan.bypassRefusal() + " with " + cause);
        }
        List<String> lacking = providerSwitch.neededVariables().stream()
                .filter(plan.gatewayOnlyVariables()::contains)
                .toList();
        if (!lacking.isEmpty()) {
            throw new RunFailure("the image or envFrom sets " + cause + ", but " + String.join(" and ", lacking)
                    + " went to the gateway: set " + providerSwitch.variable()
                    + " in the Station's env or the recipe's, where the operator can see it");
        }
        channel.send(new GatewayMessage.Bypass());
        verdict.complete(Optional.empty());
        return environment.agent().with(environment.withheldAmong(providerSwitch.neededVariables()));
    }

    /** Call it when the agent is gone. Returns why the run must fail, if it must: its last call may have passed the budget. */
    Optional<String> finish(@Nullable Double costUsd) {
        try {
            channel.send(new GatewayMessage.Goodbye(costUsd));
        } catch (IOException _) {
            // The listener has heard the line drop, or is about to.
        }
        return verdict.completeOnTimeout(
                        Optional.of("the model gateway did not answer"), LAST_WORD.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private NetworkSettings network(Map<String, String> variables) throws RunFailure, IOException {
        Path authorities = Path.of(variables.getOrDefault("NODE_EXTRA_CA_CERTS", ""));
        // The chart's file holds all the public authorities too, which the gateway has already.
        boolean own = Files.isRegularFile(authorities) && !authorities.startsWith(PodPaths.POD.stage());
        return NetworkSettings.of(variables, own ? Files.readString(authorities, ISO_8859_1) : plan.caBundle());
    }

    private GatewayReply next() {
        try {
            return channel.receive(GatewayReply.class).orElse(new GatewayReply.Stop(DIED));
        } catch (IOException _) {
            return new GatewayReply.Stop(DIED);
        }
    }

    private static Optional<String> objection(GatewayReply answer) {
        return answer instanceof GatewayReply.Stop stop ? Optional.of(stop.reason()) : Optional.empty();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

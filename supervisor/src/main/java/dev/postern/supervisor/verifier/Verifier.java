package dev.postern.supervisor.verifier;

import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Json;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.message.VerifierReply;
import dev.postern.protocol.message.VerifierRequest;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.OutputPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.VerifierPlan;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import dev.postern.supervisor.confinement.Confinement;
import dev.postern.supervisor.confinement.ProcessStarter;
import dev.postern.supervisor.connection.GatewayConnection;
import dev.postern.supervisor.output.Transcript;
import dev.postern.supervisor.process.ContainerEnvironment;
import dev.postern.supervisor.process.ShellRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Answers the courier's requests. The checks run as the same user, but cannot read this process's memory or use its
 * connection, so only their exit codes decide the verdict.
 */
public final class Verifier {
    private final PodPaths paths;
    private final EventLog log;
    private final Map<String, String> containerEnvironment;
    private final SecretMasker masker = new SecretMasker();

    public Verifier(PodPaths paths, EventLog log, Map<String, String> containerEnvironment) {
        this.paths = paths;
        this.log = log;
        this.containerEnvironment = containerEnvironment;
    }

    /** Returns the container's exit code. */
    public int run() {
        try {
            VerifierPlan plan = Json.read(paths.plan(), VerifierPlan.class);
            AgentPlan.Gateway gateway = plan.gateway();
            try (GatewayConnection connection =
                            gateway == null ? null : new GatewayConnection(gateway, connect(gateway.controlPort()));
                    ControlChannel courier = connect(plan.controlPort())) {
                serve(plan, courier, connection);
            }
            return 0;
        } catch (RunFailure | IOException e) {
            log.line(Json.write(masker.apply(RunFailure.describe(e))));
            return 1;
        }
    }

    private void serve(VerifierPlan plan, ControlChannel courier, @Nullable GatewayConnection gateway)
            throws IOException {
        Optional<VerifierRequest> request = courier.receive(VerifierRequest.class);
        if (request.isEmpty()) {
            return;
        }
        try (StepRunner steps = start(plan, courier, gateway)) {
            for (; request.isPresent(); request = courier.receive(VerifierRequest.class)) {
                boolean mayHaveNextRound = switch (request.get()) {
                    case VerifierRequest.Prepare _ -> steps.prepare();
                    case VerifierRequest.Verify(int round, String commit) -> !steps.verify(round, commit);
                };
                courier.send(new VerifierReply.Done());
                if (mayHaveNextRound) {
                    // This happens while the agent works, so that the next round need not wait for it.
                    steps.restoreFolders();
                }
            }
        } catch (RunFailure | IOException e) {
            courier.send(new VerifierReply.Failed(masker.apply(RunFailure.describe(e))));
            // Closing the connection with a request unread would discard that reply.
            while (courier.receive(VerifierRequest.class).isPresent()) {}
        }
    }

    private StepRunner start(VerifierPlan plan, ControlChannel courier, @Nullable GatewayConnection gateway)
            throws RunFailure, IOException {
        InitResult initResult = Json.read(paths.initResult(), InitResult.class);
        Checkout checkout = requireNonNull(initResult.checkout());
        AgentEnvironment given = ContainerEnvironment.assemble(
                        containerEnvironment, plan.environment().onBranch(checkout.branch()), initResult, masker)
                .agent();
        if (gateway != null) {
            gateway.openWithoutModel(given.variables());
        }
        VerifierPlan.ClosedNetwork network = plan.closedNetwork();
        // Without CI, some test runners wait for changes and never exit.
        AgentEnvironment environment = ContainerEnvironment.withProxy(
                        given, network != null, network == null ? null : network.proxy())
                .with(Map.of("CI", given.variables().getOrDefault("CI", "true")));
        ProcessStarter starter = network == null ? ProcessStarter.UNCONFINED : new Confinement();
        Path directory = paths.workspace().resolve(plan.directory());
        Transcript transcript = new Transcript(new EventPublisher(log, masker), masker, OutputPlan.DEFAULT, false);
        return new StepRunner(
                plan,
                paths.workspace(),
                new FreshCheckout(directory, checkout, starter),
                new ShellRunner(directory, environment, starter, transcript, masker, "the recipe's verify.resources"),
                event -> {
                    log.emit(event);
                    courier.send(new VerifierReply.Progress(event));
                });
    }

    private static ControlChannel connect(int port) throws RunFailure, IOException {
        return ControlChannel.connect(port, () -> false);
    }
}

package dev.postern.courier;

import dev.postern.common.net.ControlChannel;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.CourierReply;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.CourierPlan;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The courier's end of the control channel to the supervisor. */
final class SupervisorConnection implements Closeable {
    private static final Duration MIN_WAIT = Duration.ofSeconds(1);

    private final ControlChannel channel;
    private Instant deadline;

    SupervisorConnection(CourierPlan.FromSupervisor plan, Runnable onConnected) throws IOException {
        this.channel = ControlChannel.acceptOne(plan.port(), onConnected);
        this.deadline = Instant.now().plusSeconds(plan.resultTimeoutSeconds());
    }

    /**
     * Returns empty if the agent's container has died.
     *
     * @throws SocketTimeoutException if the supervisor is silent after the run's deadline
     */
    Optional<CourierMessage> receive() throws IOException {
        channel.setReadTimeout(Collections.max(List.of(Duration.between(Instant.now(), deadline), MIN_WAIT)));
        try {
            return channel.receive(CourierMessage.class);
        } catch (SocketException _) {
            // A container that dies with a reply unread resets the connection.
            return Optional.empty();
        }
    }

    boolean hasMore() throws IOException {
        return channel.hasMore();
    }

    /** The checks may have outlasted the deadline, and the supervisor needs a moment to say so. */
    void reply(CourierReply reply) {
        deadline = Collections.max(List.of(deadline, Instant.now().plus(AgentPlan.SHUTDOWN_TIMEOUT)));
        try {
            channel.send(reply);
        } catch (IOException _) {
            // The supervisor does not wait for a reply that cannot lead to another round.
        }
    }

    /** Waits until the supervisor has flushed its events, so that the courier's last event is the last of the run. */
    void awaitEnd() {
        try {
            channel.setReadTimeout(AgentPlan.SHUTDOWN_TIMEOUT);
            channel.receive(CourierMessage.class);
        } catch (IOException _) {
            // Only the order of the events is at stake.
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

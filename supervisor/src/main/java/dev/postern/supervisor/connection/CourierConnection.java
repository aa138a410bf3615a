package dev.postern.supervisor.connection;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.CourierReply;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.util.Optional;

/** The supervisor's end of the control channel to the courier. */
public record CourierConnection(ControlChannel channel, EventLog log) {
    /** Returns why the setup failed in the verifier, if it did. */
    public Optional<String> prepareVerifier() throws RunFailure, IOException {
        channel.send(new CourierMessage.Ready());
        return switch (awaitReply().orElse(null)) {
            case CourierReply.Done _ -> Optional.empty();
            case CourierReply.SetupFailed(String reason) -> Optional.of(reason);
            case CourierReply.VerifierFailed(String reason) -> throw new RunFailure(reason);
            case null, default -> throw new RunFailure("the courier ended before the agent had started");
        };
    }

    /** Returns empty if no further round follows. */
    public Optional<CourierReply.Again> submit(AgentResult result) throws IOException {
        channel.send(result);
        return awaitReply().filter(CourierReply.Again.class::isInstance).map(CourierReply.Again.class::cast);
    }

    /** Returns empty if the courier has ended. */
    private Optional<CourierReply> awaitReply() {
        try {
            Optional<CourierReply> reply = channel.receive(CourierReply.class);
            while (reply.orElse(null) instanceof CourierReply.Progress(Event event)) {
                log.emit(event);
                reply = channel.receive(CourierReply.class);
            }
            return reply;
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}

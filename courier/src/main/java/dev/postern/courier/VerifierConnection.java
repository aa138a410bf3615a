package dev.postern.courier;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ControlChannel;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.VerifierReply;
import dev.postern.protocol.message.VerifierRequest;
import dev.postern.protocol.plan.CourierPlan;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The courier's end of the control channel to the verifier. */
record VerifierConnection(CourierPlan.Verifier plan, ControlChannel channel) implements Closeable {
    /** The verifier gave no verdict. */
    static final class Failure extends RunFailure {
        Failure(String reason) {
            super(reason);
        }
    }

    static VerifierConnection accept(CourierPlan.Verifier plan) throws IOException {
        ControlChannel channel = ControlChannel.acceptOne(plan.port(), () -> {});
        channel.setReadTimeout(Duration.ofSeconds(plan.timeoutSeconds()));
        return new VerifierConnection(plan, channel);
    }

    /**
     * Runs the setup on the base, and returns its last event if it failed.
     *
     * @param listener receives each event, and returns it in the form in which it may be published
     */
    Optional<Event.Check> prepare(UnaryOperator<Event.Check> listener) throws Failure {
        return ask(new VerifierRequest.Prepare(), listener).stream()
                .filter(end -> !end.result().passed())
                .findFirst();
    }

    /** Returns the last event of each check, or only that of the setup if that failed. */
    List<Event.Check> verify(int round, String commit, UnaryOperator<Event.Check> listener) throws Failure {
        List<Event.Check> ends = ask(new VerifierRequest.Verify(round, commit), listener).stream()
                .filter(end ->
                        !end.name().equals(ShellStep.SETUP) || !end.result().passed())
                .toList();
        List<String> names = ends.stream().map(Event.Check::name).toList();
        if (!names.equals(List.of(ShellStep.SETUP))
                && !names.equals(plan.checks().stream().map(ShellStep::name).toList())) {
            throw new Failure("the verifier did not report each check");
        }
        return ends;
    }

    private List<Event.Check> ask(VerifierRequest request, UnaryOperator<Event.Check> listener) throws Failure {
        List<Event.Check> ends = new ArrayList<>();
        String during = "";
        try {
            channel.send(request);
            while (true) {
                switch (channel.receive(VerifierReply.class).orElseThrow(EOFException::new)) {
                    case VerifierReply.Progress(Event.Check reported) -> {
                        Event.Check event = listener.apply(reported);
                        boolean isStart = event.status() == Event.Lifecycle.Progress.STARTED;
                        during = isStart ? " during " + event.title() : "";
                        if (!isStart) {
                            ends.add(event);
                        }
                    }
                    case VerifierReply.Failed(String reason) ->
                        throw new Failure("the verifier failed" + during + ": " + reason);
                    case VerifierReply.Done _ -> {
                        return ends;
                    }
                }
            }
        } catch (SocketTimeoutException _) {
            throw new Failure("the verifier stopped answering" + during);
        } catch (IOException _) {
            throw new Failure("the verifier ended" + during + ", so the work could not be checked");
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

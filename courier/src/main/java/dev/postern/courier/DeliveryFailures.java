package dev.postern.courier;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.courier.policy.PolicyViolation;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.protocol.event.Event;

/** Turns a failure into the delivery event that reports it. */
final class DeliveryFailures {
    private DeliveryFailures() {}

    static Event.Delivery toEvent(RunFailure failure, SecretMasker masker) {
        Event.Delivery.Cause cause = switch (failure) {
            case PolicyViolation _ -> Event.Delivery.Cause.POLICY;
            case VerifierConnection.Failure _ -> Event.Delivery.Cause.VERIFIER;
            case Unauthorized _ -> Event.Delivery.Cause.CREDENTIAL;
            case TransientFailure _ -> Event.Delivery.Cause.UNAVAILABLE;
            default -> Event.Delivery.Cause.REFUSED;
        };
        return Event.Delivery.failed(cause, masker.apply(failure.explanation()));
    }
}

package dev.postern.gateway.model;

/** A call that the gateway answers itself. The message goes to the agent and to the log. */
final class RequestRefused extends Exception {
    private final int status;

    RequestRefused(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    /** No CLI retries a 403, or takes it as a reason to switch models. */
    static RequestRefused forbidden(String reason) {
        return new RequestRefused(403, reason);
    }

    int status() {
        return status;
    }
}

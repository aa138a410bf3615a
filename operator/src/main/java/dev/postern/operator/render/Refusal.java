package dev.postern.operator.render;

/** Why a run cannot start. It is final: the Agent fails before any Job exists. */
public final class Refusal extends Exception {
    private final String reason;
    private final String explanation;

    /** @param reason in CamelCase, for the Agent's conditions */
    public Refusal(String reason, String explanation) {
        super(explanation);
        this.reason = reason;
        this.explanation = explanation;
    }

    public String reason() {
        return reason;
    }

    public String explanation() {
        return explanation;
    }
}

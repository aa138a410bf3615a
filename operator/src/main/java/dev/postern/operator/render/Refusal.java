package dev.postern.operator.render;

import dev.postern.crds.CheckedResource;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Why a run cannot start. It is final: the Agent fails before any Job exists. */
public final class Refusal extends Exception {
    private final String reason;
    private final String field;
    private final String explanation;

    /**
     * @param reason in CamelCase, for the Agent's conditions
     * @param field the one to change, below the spec of whichever kind has it
     */
    public Refusal(String reason, String field, String explanation) {
        super(explanation);
        this.field = field;
        this.reason = reason;
        this.explanation = explanation;
    }

    /** For an object that another refers to. A fault in its status is of no concern to that one. */
    public static Optional<Refusal> ofReference(CheckedResource<?, ?> reference) {
        return reference
                .specFault()
                .map(fault -> new Refusal(
                        fault.reason(),
                        "",
                        "the " + reference.getKind() + " "
                                + reference.getMetadata().getName() + " cannot be used: " + fault.describe()));
    }

    public static Refusal pastLimit(String field, String what, long limit, String unit) {
        return new Refusal("LimitExceeded", field, what + " is " + Text.pastLimit(limit, unit));
    }

    public interface Rendering<T> {
        T run() throws Refusal;
    }

    /** Rendering is pure, so an input that breaks it would do so on every retry. */
    public static <T> T insteadOfCrash(Rendering<T> rendering) throws Refusal {
        try {
            return rendering.run();
        } catch (RuntimeException | StackOverflowError e) {
            LoggerFactory.getLogger(Refusal.class).error("An input broke the rendering of a run", e);
            throw new Refusal(
                    "InvalidField",
                    "",
                    "a field of the Agent, its Station or its recipe cannot be used: " + RunFailure.describe(e));
        }
    }

    public String reason() {
        return reason;
    }

    public String field() {
        return field;
    }

    public String explanation() {
        return explanation;
    }
}

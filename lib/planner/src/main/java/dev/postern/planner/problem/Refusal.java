package dev.postern.planner.problem;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.Reason;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Why a run cannot start. It is final: the Agent fails before any Job exists. */
public final class Refusal extends Exception {
    private final Reason reason;
    private final String field;
    private final String explanation;

    /**
     * @param field the one to change, below the spec of whichever kind has it
     */
    public Refusal(Reason reason, String field, String explanation) {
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
        return new Refusal(Reason.LIMIT_EXCEEDED, field, what + " is " + Text.pastLimit(limit, unit));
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
                    Reason.INVALID_FIELD,
                    "",
                    "a field of the Agent, its Station or its recipe cannot be used: " + RunFailure.describe(e));
        }
    }

    public Reason reason() {
        return reason;
    }

    public String field() {
        return field;
    }

    public String explanation() {
        return explanation;
    }
}

package dev.postern.planner.problem;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.CheckedResource;
import dev.postern.crds.Reason;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Rejects a configuration for one or more problems. This is final: the Agent fails before any Job exists. */
public final class Rejection extends Exception {
    /** A status shows 500 characters. This leaves room to say how many problems were left out. */
    private static final int MAX_LISTED_CHARS = 445;

    private final transient List<Problem> problems;

    public Rejection(Reason reason, String field, String message) {
        this(new Problem(reason, field, message));
    }

    public Rejection(Problem problem) {
        this(List.of(problem));
    }

    private Rejection(List<Problem> problems) {
        super(summary(problems), null, false, false);
        this.problems = List.copyOf(problems);
    }

    public static void throwIfAny(List<Problem> problems) throws Rejection {
        if (!problems.isEmpty()) {
            throw new Rejection(problems);
        }
    }

    /** For an object that another refers to. Only a fault in its spec matters to the referring object. */
    public static Optional<Rejection> ofReference(CheckedResource<?, ?> reference) {
        return reference
                .specFault()
                .map(fault -> new Rejection(
                        fault.reason(),
                        "",
                        "the " + reference.getKind() + " "
                                + reference.getMetadata().getName() + " cannot be used: " + fault.describe()));
    }

    public static void throwIfFaulty(CheckedResource<?, ?> reference) throws Rejection {
        throwIfAny(ofReference(reference).map(Rejection::problems).orElse(List.of()));
    }

    public interface Step<T> {
        T run() throws Rejection;
    }

    /** Planning is pure, so an input that crashes it would do so on every retry. Such an input is rejected instead. */
    public static <T> T insteadOfCrash(Step<T> planning) throws Rejection {
        try {
            return planning.run();
        } catch (RuntimeException | StackOverflowError e) {
            LoggerFactory.getLogger(Rejection.class).error("The planner crashed on an input", e);
            throw new Rejection(
                    Reason.INVALID_FIELD,
                    "",
                    "a field of the Agent, its Station or its recipe cannot be used: " + RunFailure.describe(e));
        }
    }

    public List<Problem> problems() {
        return problems;
    }

    /** The first problem's reason, which is the one that a status reports. */
    public Reason reason() {
        return problems.getFirst().reason();
    }

    /** The first problem's field. */
    public String field() {
        return problems.getFirst().field();
    }

    /** The message for a status. It lists as many problems as fit, and counts the rest. */
    public String explanation() {
        return requireNonNull(getMessage());
    }

    private static String summary(List<Problem> problems) {
        if (problems.size() == 1) {
            return problems.getFirst().message();
        }
        StringBuilder text = new StringBuilder(Text.truncate(
                "there are " + problems.size() + " problems: (1) "
                        + problems.getFirst().message(),
                MAX_LISTED_CHARS));
        for (int i = 1; i < problems.size(); i++) {
            String next = "; (" + (i + 1) + ") " + problems.get(i).message();
            if (text.length() + next.length() > MAX_LISTED_CHARS) {
                return text + "; and " + (problems.size() - i) + " more, which kubectl agent lint lists";
            }
            text.append(next);
        }
        return text.toString();
    }
}

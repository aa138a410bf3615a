package dev.postern.planner.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.crds.Reason;
import dev.postern.planner.problem.Problem;
import java.util.Optional;

/** What Linux allows in one argument or environment variable of a process. */
public final class ArgumentLimits {
    /** 128 KiB, less the closing NUL. */
    private static final int MAX_BYTES = (128 << 10) - 1;

    private ArgumentLimits() {}

    public static Optional<Problem> check(String field, String subject, String text) {
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            return Optional.of(new Problem(
                    Reason.ARGUMENT_TOO_LONG,
                    field,
                    subject + " is past the limit of one argument or variable, 128 KiB (" + MAX_BYTES
                            + " bytes): shorten it"));
        }
        if (text.indexOf('\0') >= 0) {
            return Optional.of(new Problem(
                    Reason.INVALID_ARGUMENT,
                    field,
                    subject + " contains a NUL character, which an argument or variable cannot: remove it"));
        }
        return Optional.empty();
    }

    public static Optional<Problem> checkVariable(String field, String name, String value) {
        return check(field, "the variable " + name, name + "=" + value);
    }
}

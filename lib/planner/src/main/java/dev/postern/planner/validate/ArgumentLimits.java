package dev.postern.planner.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;

/** What Linux lets one argument or variable of a process hold. */
public final class ArgumentLimits {
    /** 128 KiB, less the closing NUL. */
    static final int MAX_BYTES = (128 << 10) - 1;

    private ArgumentLimits() {}

    public static String checked(String field, String what, String text) throws Refusal {
        if (text.getBytes(UTF_8).length > MAX_BYTES) {
            throw new Refusal(
                    Reason.ARGUMENT_TOO_LONG,
                    field,
                    what + " is past the limit of one argument or variable, 128 KiB (" + MAX_BYTES + " bytes)");
        }
        if (text.indexOf('\0') >= 0) {
            throw new Refusal(
                    Reason.INVALID_ARGUMENT, field, what + " holds a NUL character, which no argument or variable can");
        }
        return text;
    }
}

package dev.postern.protocol.message;

import dev.postern.common.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * A line of work: a series of the agent's commits that ends in one tip.
 *
 * @param name how messages refer to it, such as "the branch fix"
 * @param tip the commit in which its bundle ends; null if there is no bundle
 * @param problem why there is no bundle, or what the bundle lacks; a line with a problem is never delivered
 */
public record WorkLine(
        String name, @Nullable String tip, @Nullable String problem) {
    private static final int MAX_NAME_CHARS = 200;

    public WorkLine {
        name = Text.truncate(Text.singleLine(name), MAX_NAME_CHARS);
        problem = problem == null ? null : Text.singleLine(problem);
    }

    public static WorkLine bundled(String name, String tip) {
        return new WorkLine(name, tip, null);
    }

    public static WorkLine withoutBundle(String name, String problem) {
        return new WorkLine(name, null, problem);
    }

    public WorkLine withProblem(String another) {
        return new WorkLine(name, tip, problem == null ? another : problem + "; " + another);
    }
}

package dev.postern.planner.field;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Problem;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules of {@code git check-ref-format --branch}. */
public final class GitNames {
    private static final Pattern REFUSED = Pattern.compile(
            "[\\x00-\\x20\\x7f~^:?*\\[\\\\]|\\.\\.|@\\{|//|\\A[-/]|[./]\\z|(\\A|/)\\.|\\.lock(/|\\z)|\\A(HEAD|@|)\\z");

    /** Git stores a ref as a file, and locks it by adding five characters to the name. */
    private static final int MAX_BYTES = 250;

    private GitNames() {}

    public static boolean isValid(String name) {
        return name.getBytes(UTF_8).length <= MAX_BYTES
                && !REFUSED.matcher(name).find();
    }

    public static Optional<Problem> check(Reason reason, String field, String subject, String name) {
        return isValid(name)
                ? Optional.empty()
                : Optional.of(new Problem(
                        reason,
                        field,
                        subject + " " + Json.write(Text.truncate(name, 300))
                                + " is not a name that git accepts: choose one that passes git check-ref-format"));
    }
}

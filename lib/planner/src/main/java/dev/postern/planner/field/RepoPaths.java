package dev.postern.planner.field;

import static dev.postern.planner.problem.Problem.quoted;

import dev.postern.crds.Reason;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.protocol.remote.RepoName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The forms in which users name repositories on the recipe's server. */
public final class RepoPaths {

    public static final int MAX_CHARS = 255;

    /** With a slash in the glob, a star in the name's part cannot stand for a part of the owner. */
    private static final Pattern GLOB = Pattern.compile("[\\w.*?-]++/[\\w.*?/-]++");

    /** A forge takes these for another address of the repository without the suffix, or for its wiki. */
    private static final Pattern SUFFIX = Pattern.compile("(?i).*\\.(git|wiki)");

    private RepoPaths() {}

    public static Optional<RepoName> parse(String text) {
        return Optional.of(text).filter(RepoPaths::isPlain).flatMap(RepoName::parse);
    }

    public static Problem notAName(String field, String text) {
        return new Problem(
                Reason.INVALID_REPO,
                field,
                field + " is " + quoted(text) + ", but must be owner/name, such as acme/app, without a server or .git");
    }

    /** @param field the path of the list */
    public static List<Problem> checkGlobs(String field, List<String> globs) {
        return ListEntry.of(field, globs).stream()
                .filter(glob ->
                        !isPlain(glob.value()) || !GLOB.matcher(glob.value()).matches())
                .map(glob -> new Problem(
                        Reason.INVALID_REPO,
                        glob.field(),
                        quoted(glob.value()) + " in " + field.substring(field.lastIndexOf('.') + 1)
                                + " must be a glob for owner/name, such as acme/*, without a server or .git"))
                .toList();
    }

    private static boolean isPlain(String text) {
        return text.length() <= MAX_CHARS && !SUFFIX.matcher(text).matches();
    }
}

package dev.postern.courier.commits;

import dev.postern.protocol.plan.Author;
import java.util.regex.Pattern;

/** The lines at the end of a commit's message that name people. */
public final class CommitTrailers {
    private static final Pattern NAMES_A_PERSON =
            Pattern.compile("(?imd)^[ \t]*+[\\w-]+-by\\s*+:.*+\n?(?:[ \t].*+\n?)*+");
    private static final Pattern ENDS_IN_TRAILERS = Pattern.compile("\n\n([\\w-]++: .*+\n?)++\\z");

    private CommitTrailers() {}

    /** A signature or a sign-off must not vouch for a co-author or a reviewer whom the agent may have made up. */
    static String withoutPeople(String message) {
        return NAMES_A_PERSON.matcher(message).replaceAll("").strip() + "\n";
    }

    public static String signedOff(String message, Author author) {
        String text = message.strip();
        return text + (ENDS_IN_TRAILERS.matcher(text).find() ? "\n" : "\n\n") + "Signed-off-by: " + author.name() + " <"
                + author.email() + ">\n";
    }
}

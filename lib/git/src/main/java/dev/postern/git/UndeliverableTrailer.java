package dev.postern.git;

import dev.postern.common.text.Text;
import java.util.Optional;
import org.eclipse.jgit.revwalk.RevCommit;

/** The commit trailer with which the supervisor marks one of its own commits as kept only, never to be pushed. */
public final class UndeliverableTrailer {
    private static final String KEY = "Postern-Undeliverable";

    private UndeliverableTrailer() {}

    public static String mark(String subject, String reason) {
        return subject + "\n\n" + KEY + ": " + Text.singleLine(reason);
    }

    public static Optional<String> reason(RevCommit commit) {
        return commit.getFooterLines(KEY).stream().findFirst();
    }
}

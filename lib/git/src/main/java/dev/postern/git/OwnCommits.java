package dev.postern.git;

import java.util.List;

/** The messages of the commits that the supervisor makes from uncommitted edits. The courier may replace them before it pushes. */
public final class OwnCommits {
    public static final String EDITS_TO_DELIVER = "Apply the agent's edits";
    public static final String EDITS_TO_KEEP = "Add what the agent left uncommitted";

    /** For a merge of the base. The courier leaves this one as it is. */
    public static final String BASE_MERGE = "Merge the base branch";

    private OwnCommits() {}

    public static boolean hasMessage(String message) {
        return List.of(EDITS_TO_DELIVER, EDITS_TO_KEEP).contains(message.strip());
    }
}

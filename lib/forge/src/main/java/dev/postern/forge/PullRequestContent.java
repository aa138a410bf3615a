package dev.postern.forge;

public record PullRequestContent(String title, String body, boolean draft) {
    /** Gitea's limit is 255 with its draft prefix, and GitHub's 256. */
    public static final int MAX_TITLE_CHARS = 250;

    /** GitHub's limit. */
    public static final int MAX_BODY_CHARS = 65_536;

    /** Returns the last line of the body. It is matched later to recognize the run's pull request, so it must not change. */
    public static String footer(String run) {
        return "Opened by Postern for the run `" + run + "`.";
    }
}

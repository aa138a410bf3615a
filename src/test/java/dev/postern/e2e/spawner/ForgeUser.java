package dev.postern.e2e.spawner;

import java.util.List;

/** What a maintainer does and sees on a forge, in the repository of one scenario. */
interface ForgeUser {
    /** Opens an issue that shows this image, labels it, and returns its number. */
    int openLabelledIssue(byte[] image);

    void comment(int issue, String text);

    List<String> comments(int issue);

    void commentOnDiff(int pull, String path, int line, String text);

    /** The comments of the thread that {@link #commentOnDiff} started, after its first. */
    List<String> threadReplies(int pull);

    String inFreshClone(String script);

    void merge(int pull);
}

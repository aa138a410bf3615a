package dev.postern.forge;

import dev.postern.common.RunFailure;
import java.time.Instant;
import java.util.List;

/** The comments on the issues and pull requests of one repository. Every write is safe to repeat. */
public interface IssueComments {
    /**
     * @param issue the number of the issue or the pull request
     * @param attachments those that the forge shows beside the text
     */
    record Comment(long id, long issue, Remark remark, List<String> attachments) {}

    enum Reaction {
        ACCEPTED,
        REFUSED
    }

    /** Returns the comments that were written at this time or later, oldest first, without those of any Postern. */
    List<Comment> listSince(Instant since) throws RunFailure;

    void react(long comment, Reaction reaction) throws RunFailure;

    /** @param key is hidden in the comment, so that a repeated call finds the comment and adds no other */
    void postOnce(long issue, String key, String text) throws RunFailure;

    /** The same, but a repeated call changes the comment's text. */
    void postOrEdit(long issue, String key, String text) throws RunFailure;
}

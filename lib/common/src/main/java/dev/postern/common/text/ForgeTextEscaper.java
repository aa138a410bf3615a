package dev.postern.common.text;

import java.util.regex.Pattern;

/** Makes text that an agent or an outsider wrote safe to show on a forge. */
public final class ForgeTextEscaper {
    /** An invisible character, which breaks whatever syntax it is put into. */
    public static final String WORD_JOINER = "\u2060";

    /** The place in a mention, or in a reference to an issue, at which an invisible character breaks it. */
    private static final Pattern TRIGGER = Pattern.compile(
            "(?<=(?<![A-Za-z0-9])@)(?=\\w)|(?<=[#!]|GH-|/issues/|/pulls/|/pull/)(?=\\d)", Pattern.CASE_INSENSITIVE);

    /** Postern finds its own parts of a description by these words. */
    private static final Pattern OWN_MARKER =
            Pattern.compile("(?<=<!-- )(?=postern)|(?<=Opened by )(?=Postern)|(?<=Postern's )(?=report)");

    /** The places at which an invisible character breaks a tag, an entity, a link, an image or an alert, even one that is not escaped. */
    private static final Pattern MARKUP =
            Pattern.compile("(?<=<)(?=[\\w/!?])|(?<=&)(?=#?\\w++;)|(?<=])(?=[(\\[:])|(?<=\\[)(?=[\\[!])");

    /** A host that only looks like another, because it follows a user's name or has letters outside ASCII. */
    private static final Pattern MISLEADING_HOST = Pattern.compile(
            "(?<=:(?=//)|\\bwww(?=\\.))(?=/{0,2}[^/\\s]{0,300}?(@|%|[^\\x00-\\x7F]))", Pattern.CASE_INSENSITIVE);

    private static final Pattern LONG_LINE = Pattern.compile("(?m)(?:^|\\G)(?=.{101})(.{60,100}) ");
    private static final String FENCE = "```";

    private ForgeTextEscaper() {}

    /** Escapes a title. The result reads the same, but notifies no one and closes no issue. */
    public static String escapeReferences(String text) {
        return OWN_MARKER.matcher(TRIGGER.matcher(text).replaceAll(WORD_JOINER)).replaceAll(WORD_JOINER);
    }

    /** The result reads the same, but has no effect beyond emphasis, however a forge parses the Markdown around it. */
    public static String breakMarkup(String text) {
        return MARKUP.matcher(escapeReferences(MISLEADING_HOST.matcher(text).replaceAll(WORD_JOINER)))
                .replaceAll(WORD_JOINER);
    }

    /** Escapes a value inside a team's own Markdown, so that no entity, tag, link or emphasis in it can hide or rebuild a mention. */
    public static String escapeMarkdown(String text) {
        return breakMarkup(text).replaceAll("[\\\\$&<\\[`*~]|(?<![A-Za-z0-9])_", "\\\\$0");
    }

    /**
     * Wraps text in a code block of at most {@code limit} chars, in which no image loads, no link hides its target
     * and no comment hides what follows. References are broken even there, because a squash merge can turn
     * the body into a commit message.
     */
    public static String codeBlock(String text, int limit) {
        String printable = text.replaceAll("\\R", "\n")
                .replaceAll("[\\p{Cc}&&[^\n\t]]", "")
                .strip();
        String unfenced = escapeReferences(printable).replaceAll("(?<=``)(?=`)", WORD_JOINER);
        String wrapped = LONG_LINE.matcher(unfenced).replaceAll("$1\n");
        String open = FENCE + "text\n";
        String close = "\n" + FENCE + "\n";
        return open + Text.truncate(wrapped, limit - open.length() - close.length()) + close;
    }
}

package dev.postern.courier.description;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.git.OwnCommits;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The agent's last message, divided into the title that it proposes and the rest.
 *
 * @param title empty if it proposes none
 */
public record AgentSummary(String title, String text) {
    private static final int MAX_TITLE_CHARS = 100;

    /** Models write the line that they were asked for in several ways, or a heading in its place. */
    private static final Pattern TITLE_LINE = Pattern.compile(
            "(?im)^[#*_ ]{0,6}title[*_]{0,2}:[*_]{0,2} *+(?<labelled>.++)$|\\A# ++(?!(summary|description|overview)$)(?<heading>.++)$");

    public static AgentSummary parse(String message) {
        String text = message.strip();
        Matcher line = TITLE_LINE.matcher(text);
        if (!line.find()) {
            return new AgentSummary("", text);
        }
        return new AgentSummary(
                asTitle(requireNonNullElse(line.group("labelled"), line.group("heading"))
                        .replaceFirst("\\*\\*$", "")),
                (text.substring(0, line.start()) + text.substring(line.end())).strip());
    }

    /** @param subject that of the agent's first commit, if it made one */
    public String titleOr(Optional<String> subject) {
        return Stream.of(
                        Stream.of(title),
                        subject.stream(),
                        text.lines().filter(line -> !line.matches("\\W*|#.*|\\*\\*\\w+\\*\\*")))
                .flatMap(candidates -> candidates)
                .map(AgentSummary::asTitle)
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .orElse(OwnCommits.EDITS_TO_DELIVER);
    }

    /** A template may put the title at the start of a line, where it must not become a heading or a rule. */
    private static String asTitle(String line) {
        return Text.truncate(
                Text.singleLine(Text.visible(line)).replaceFirst("^([#=>_*-]++( |$))++", ""), MAX_TITLE_CHARS);
    }
}

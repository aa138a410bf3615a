package dev.postern.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.postern.common.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A part of a pull request's description that each run replaces. It stands between two hidden markers. The first marker has a
 * short digest of each line, so that a line which a person has added or edited is recognized, and survives.
 */
public enum DescriptionSection {
    SUMMARY,
    REPORT;

    private static final int DIGEST_CHARS = 6;

    private record Found(int start, int end, List<String> ours, List<String> theirs) {}

    /** The blank lines keep the markers from becoming a part of any block around them. */
    public String wrap(String markdown) {
        String digests = markdown.lines()
                .filter(line -> !line.isBlank())
                .map(DescriptionSection::digest)
                .distinct()
                .collect(joining());
        return opening() + digests + " -->\n\n" + markdown.strip() + "\n\n" + closing();
    }

    /** Returns the lines that a run wrote. */
    public Optional<String> readFrom(String description) {
        return find(description).map(found -> String.join("\n", found.ours()).strip());
    }

    /** Puts the text in place of this section, with people's lines below it. A description without the section gets it at its end. */
    public String replaceIn(String description, String markdown) {
        return find(description)
                .map(found -> description.substring(0, found.start())
                        + wrap(markdown)
                        + (found.theirs().isEmpty() ? "" : "\n\n" + String.join("\n", found.theirs()))
                        + description.substring(found.end()))
                .orElseGet(() -> (description.stripTrailing() + "\n\n" + wrap(markdown) + "\n").stripLeading());
    }

    private Optional<Found> find(String description) {
        int end = description.lastIndexOf(closing());
        MatchResult opening = Pattern.compile("(?m)^" + opening() + "(\\p{XDigit}*+) -->")
                .matcher(description)
                .region(0, Math.max(0, end))
                .results()
                .reduce((_, later) -> later)
                .orElse(null);
        if (opening == null) {
            return Optional.empty();
        }
        Set<String> digests = Pattern.compile(".{" + DIGEST_CHARS + "}")
                .matcher(opening.group(1))
                .results()
                .map(MatchResult::group)
                .collect(toSet());
        Map<Boolean, List<String>> byOwner = description
                .substring(opening.end(), end)
                .lines()
                .collect(Collectors.partitioningBy(line -> line.isBlank() || digests.contains(digest(line))));
        return Optional.of(new Found(
                opening.start(),
                end + closing().length(),
                requireNonNull(byOwner.get(true)),
                requireNonNull(byOwner.get(false))));
    }

    /** Ticking a box of a task list does not make the line a person's own. */
    private static String digest(String line) {
        return Text.sha256(line.strip().replaceAll("\\[[xX]]", "[ ]").getBytes(UTF_8))
                .substring(0, DIGEST_CHARS);
    }

    private String opening() {
        return "<!-- postern " + name().toLowerCase(Locale.ROOT) + " ";
    }

    private String closing() {
        return "<!-- postern end of " + name().toLowerCase(Locale.ROOT) + " -->";
    }
}

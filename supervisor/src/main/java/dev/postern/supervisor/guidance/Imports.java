package dev.postern.supervisor.guidance;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the {@code @path} imports of a Markdown text, outside its code blocks and code spans. */
final class Imports {
    private static final Pattern FENCE = Pattern.compile("[\\s>]*+(?:[-*+] +|\\d+[.)] +)?(`{3,}+(?!.*`)|~{3,}+)(.*)");
    private static final Pattern LIST_ITEM = Pattern.compile(" {0,3}([-*+]|\\d+[.)])\\s.*");
    private static final Pattern CODE_SPAN = Pattern.compile("(?s)(?<!`)(`++).*?(?<!`)\\1(?!`)");

    /** A path ends at a space that has no backslash before it, or at the {@code #} that starts an anchor. */
    private static final Pattern IMPORT = Pattern.compile("(?<![^\\s(*_])@((?:[^\\s\\\\#]|\\\\ )++)");

    private static final Pattern TRAILING_PUNCTUATION = Pattern.compile("[.,;:!?)*_]{1,5}$");

    private Imports() {}

    /** Returns each path once, in the order of the text. */
    static List<String> find(String markdown) {
        return Stream.of(withoutCodeBlocks(markdown).split("\n\n"))
                .map(paragraph -> CODE_SPAN.matcher(paragraph).replaceAll(" "))
                .flatMap(prose -> IMPORT.matcher(prose).results())
                .map(match -> TRAILING_PUNCTUATION
                        .matcher(match.group(1))
                        .replaceFirst("")
                        .replace("\\ ", " "))
                .distinct()
                .toList();
    }

    private static String withoutCodeBlocks(String markdown) {
        StringBuilder prose = new StringBuilder();
        String openFence = "";
        boolean isInList = false;
        boolean isInParagraph = false;
        for (String line : markdown.lines().toList()) {
            Matcher fence = FENCE.matcher(line);
            boolean isIndented = line.startsWith("    ") || line.startsWith("\t");
            if (!openFence.isEmpty()) {
                boolean closes = fence.matches()
                        && fence.group(1).startsWith(openFence)
                        && fence.group(2).isBlank();
                openFence = closes ? "" : openFence;
            } else if (line.isBlank() || (isIndented && !isInList && !isInParagraph)) {
                isInParagraph = false;
            } else if (fence.matches()) {
                openFence = fence.group(1);
                isInParagraph = false;
            } else {
                isInList = LIST_ITEM.matcher(line).matches() || (isInList && Character.isWhitespace(line.charAt(0)));
                isInParagraph = true;
                prose.append(line);
            }
            prose.append('\n');
        }
        return prose.toString();
    }
}

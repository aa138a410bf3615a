package dev.postern.supervisor.output;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the part of a command's output that explains its failure, in constant memory: the first and the last lines that look like
 * errors, each with the lines around it, and the end of the output.
 */
public final class FailureExcerpt {
    private static final int PART_CHARS = 3000;
    private static final int MAX_LINE_CHARS = 400;
    private static final int LINES_BEFORE = 3;
    private static final int LINES_AFTER = 15;
    private static final int SHORTEST_ERROR = "fail".length();
    private static final String GAP = "[…]";

    private static final Pattern ERROR = Pattern.compile(
            "(?i)error|fail|exception|panic|fatal|traceback|not ok|err!|not found|denied|refused|forbidden|[✕✖✗●]");

    /** Test runners count their errors, and list the names of passing tests, which may have any word in them. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)^\\W*(ok|pass(ed)?|subtest:|\\[info]|warn(ing)?)\\W|[✓✔]|PASSED|\\b0 (fail|error)|(fail|error)\\w*:? 0\\b");

    private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-?]*+[ -/]*+[@-~]|[\\p{Cc}\\p{Cf}&&[^\\t]]");

    private record Line(long number, String text) {}

    /** The last lines that were added, as many as fit. */
    private static final class LastLines {
        private final Deque<Line> lines = new ArrayDeque<>();
        private int chars;

        void add(Line line) {
            lines.add(line);
            for (chars += line.text().length() + 1; chars > PART_CHARS; ) {
                chars -= lines.remove().text().length() + 1;
            }
        }
    }

    private final SecretMasker masker;
    private final LastLines firstErrors = new LastLines();
    private final LastLines lastErrors = new LastLines();
    private final LastLines end = new LastLines();
    private long count;
    private long lastSelected;
    private long selectUntil;
    private @Nullable Line firstError;

    public FailureExcerpt(SecretMasker masker) {
        this.masker = masker;
    }

    public synchronized void add(String text) {
        // A long line is masked before it is cut, since a part of a secret could not be found later.
        Line line =
                new Line(++count, text.length() > MAX_LINE_CHARS ? Text.truncate(clean(text), MAX_LINE_CHARS) : text);
        end.add(line);
        if (isError(line.text())) {
            firstError = requireNonNullElse(firstError, line);
            selectUntil = count + LINES_AFTER;
            end.lines.reversed().stream()
                    .limit(LINES_BEFORE + 1L)
                    .toList()
                    .reversed()
                    .forEach(this::select);
        } else if (count <= selectUntil) {
            select(line);
        }
    }

    private static boolean isError(String text) {
        return text.length() >= SHORTEST_ERROR
                && ERROR.matcher(text).find()
                && !HARMLESS.matcher(TERMINAL_CODE.matcher(text).replaceAll("")).find();
    }

    private void select(Line line) {
        if (line.number() > lastSelected) {
            lastSelected = line.number();
            boolean fits = lastErrors.lines.isEmpty()
                    && firstErrors.chars + line.text().length() < PART_CHARS;
            (fits ? firstErrors : lastErrors).add(line);
        }
    }

    /** Returns the first line that looks like an error, or else the last line. */
    public synchronized Optional<String> firstError() {
        return Optional.ofNullable(firstError)
                .or(() -> end.lines.reversed().stream()
                        .filter(line -> !line.text().isBlank())
                        .findFirst())
                .map(line -> Text.singleLine(clean(line.text())));
    }

    public synchronized String text() {
        List<String> text = new ArrayList<>();
        long previous = 0;
        for (Line line : Stream.of(firstErrors, lastErrors, end)
                .flatMap(part -> part.lines.stream())
                .distinct()
                .sorted(Comparator.comparingLong(Line::number))
                .toList()) {
            if (line.number() > previous + 1) {
                text.add(GAP);
            }
            text.add(clean(line.text()));
            previous = line.number();
        }
        return String.join("\n", text).strip();
    }

    private String clean(String text) {
        return masker.apply(TERMINAL_CODE.matcher(text).replaceAll(""));
    }
}

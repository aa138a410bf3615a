package dev.postern.archive.console.view;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import dev.postern.protocol.archive.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** How the pages write values. The templates escape whatever these methods return. */
public final class Format {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm 'UTC'", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);

    private Format() {}

    /** For a text from an agent, an issue or a repository. */
    public static String text(@Nullable String untrusted) {
        return Text.escapeControls(requireNonNullElse(untrusted, "").replace("\r\n", "\n"));
    }

    public static String sentence(String text) {
        return text.isEmpty() ? text : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    /** Turns {@code PullRequestOpened} into "Pull request opened". */
    public static String words(String reason) {
        return sentence(reason.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT));
    }

    public static String time(String instant) {
        return TIME.format(Instant.parse(instant));
    }

    public static String duration(Duration time) {
        long seconds = Math.max(0, time.plusMillis(500).toSeconds());
        if (seconds < 60) {
            return seconds + " s";
        }
        return seconds < 3600
                ? seconds / 60 + " min " + seconds % 60 + " s"
                : seconds / 3600 + " h " + seconds % 3600 / 60 + " min";
    }

    public static String duration(String from, String to) {
        return duration(Duration.between(Instant.parse(from), Instant.parse(to)));
    }

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String count(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    public static String bytes(long value) {
        return value < 1_000_000 ? Math.max(1, value / 1000) + " kB" : number(value / 1_000_000) + " MB";
    }

    public static String dollars(double amount) {
        return Text.dollars(amount);
    }

    public static String dollars(OptionalDouble amount) {
        return amount.isPresent() ? dollars(amount.getAsDouble()) : "–";
    }

    public static String percent(OptionalDouble share) {
        return share.isPresent() ? Math.round(share.getAsDouble() * 100) + "%" : "–";
    }

    /** For the position or the size of a shape in a chart. */
    public static String share(double part, double whole) {
        return String.format(Locale.ROOT, "%.3f%%", whole == 0 ? 0 : 100 * part / whole);
    }

    public static String commit(String id) {
        return id.substring(0, Math.min(12, id.length()));
    }

    public static String taskOf(RunSummary run) {
        return text(run.task().isBlank() ? run.recipe() : run.task());
    }

    /** Such as "#12". */
    public static String pullRequest(String url) {
        return "#" + url.substring(url.lastIndexOf('/') + 1);
    }
}

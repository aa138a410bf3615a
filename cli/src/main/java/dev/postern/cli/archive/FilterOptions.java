package dev.postern.cli.archive;

import dev.postern.cli.output.UsageFailure;
import dev.postern.planner.metadata.Timestamps;
import dev.postern.protocol.archive.RunFilter;
import dev.postern.protocol.archive.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that {@code list --archived} and {@code cost} share. */
public final class FilterOptions {
    private static final Pattern AGO = Pattern.compile("(\\d{1,5})([mhd])");

    @CommandLine.Option(names = "--repo", paramLabel = "OWNER/NAME", description = "Only the runs for this repository.")
    private @Nullable String repo;

    @CommandLine.Option(names = "--recipe", paramLabel = "NAME", description = "Only the runs of this recipe.")
    private @Nullable String recipe;

    @CommandLine.Option(names = "--campaign", paramLabel = "NAME", description = "Only the runs of this campaign.")
    private @Nullable String campaign;

    @CommandLine.Option(
            names = "--outcome",
            paramLabel = "waiting|running|succeeded|failed|deleted",
            description = "Only the runs with this outcome.")
    private RunSummary.@Nullable Outcome outcome;

    @CommandLine.Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "Only the runs created from then on: 90m, 12h or 30d ago, a day in UTC such as 2026-12-01, or a time such as 2026-12-01T08:00:00Z.")
    private @Nullable String since;

    @CommandLine.Option(names = "--until", paramLabel = "TIME", description = "Only the runs created before then.")
    private @Nullable String until;

    @CommandLine.Option(
            names = "--month",
            paramLabel = "MONTH",
            description = "Only the runs created in this month in UTC, such as 2026-12.")
    private @Nullable String month;

    public RunFilter toFilter(Instant now) throws UsageFailure {
        if (repo != null && !repo.matches("[^/:]+/[^/:]+")) {
            throw new UsageFailure("--repo must be an owner and a name, such as acme/app");
        }
        if (month == null) {
            return between(
                    since == null ? null : time("--since", since, now),
                    until == null ? null : time("--until", until, now));
        }
        if (since != null || until != null) {
            throw new UsageFailure("--month cannot be combined with --since or --until");
        }
        try {
            YearMonth selected = YearMonth.parse(month);
            return between(
                    start(selected.atDay(1)), start(selected.plusMonths(1).atDay(1)));
        } catch (DateTimeParseException _) {
            throw new UsageFailure("--month must be a year and a month, such as 2026-12");
        }
    }

    /** If no flag sets a start, the filter starts with the month in which it ends. */
    public RunFilter toFilterWithStart(Instant now) throws UsageFailure {
        RunFilter filter = toFilter(now);
        if (filter.since() != null) {
            return filter;
        }
        Instant last =
                filter.until() == null ? now : Instant.parse(filter.until()).minusSeconds(1);
        return between(start(LocalDate.ofInstant(last, ZoneOffset.UTC).withDayOfMonth(1)), filter.until());
    }

    private RunFilter between(@Nullable String start, @Nullable String end) {
        return new RunFilter(repo, recipe, campaign, outcome, start, end, null);
    }

    private static String time(String flag, String text, Instant now) throws UsageFailure {
        Matcher ago = AGO.matcher(text);
        try {
            if (ago.matches()) {
                return Timestamps.format(now.minus(Duration.parse((ago.group(2).equals("d") ? "P" : "PT") + text)));
            }
            return text.contains("T") ? Timestamps.format(Instant.parse(text)) : start(LocalDate.parse(text));
        } catch (DateTimeParseException _) {
            throw new UsageFailure(
                    flag
                            + " must be an age such as 12h or 30d, a day such as 2026-12-01, or a time such as 2026-12-01T08:00:00Z");
        }
    }

    private static String start(LocalDate day) {
        return day.atStartOfDay(ZoneOffset.UTC).toInstant().toString();
    }
}

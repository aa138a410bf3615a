package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.cli.output.SuggestedCommands;
import dev.postern.cli.output.Table;
import dev.postern.cli.output.Terminal;
import dev.postern.common.text.Text;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignRepo.State;
import dev.postern.crds.campaign.CampaignStatus;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code campaign status} shows. */
record CampaignReport(AgentCampaign campaign, List<CampaignRepo> repos, SuggestedCommands commands) {

    private static final int BAR_WIDTH = 40;
    private static final int COMMIT_CHARS = 12;

    /** The segments of the progress bar, from left to right. */
    private static final List<Segment> SEGMENTS = List.of(
            new Segment("█", List.of(State.MERGED, State.UNCHANGED, State.CLOSED)),
            new Segment("▓", List.of(State.OPEN, State.HELD)),
            new Segment("x", List.of(State.FAILED)),
            new Segment("▒", List.of(State.RUNNING)),
            new Segment("·", List.of(State.PENDING)));

    private record Segment(String symbol, List<State> states) {}

    record Data(
            String name,
            @Nullable String reason,
            @Nullable String message,
            CampaignStatus.Counts counts,
            double costUsd,
            List<Row> repos) {}

    record Row(
            String name,
            State state,
            @Nullable String agent,
            double costUsd,
            @Nullable String prUrl,
            CampaignRepo.@Nullable HeldChange held,
            CampaignRepo.@Nullable Failure failure) {}

    static String shortCommit(String commit) {
        return commit.substring(0, Math.min(commit.length(), COMMIT_CHARS));
    }

    /** Returns the argument with which {@code campaign approve} publishes exactly this commit. */
    static String approvalArgument(CampaignRepo repo, String commit) {
        return repo.name() + "@" + shortCommit(commit);
    }

    static String describe(CampaignRepo.HeldChange change) {
        return "%s, %d %s, +%d -%d"
                .formatted(
                        shortCommit(change.commit()),
                        change.files(),
                        change.files() == 1 ? "file" : "files",
                        change.additions(),
                        change.deletions());
    }

    Data toData(List<CampaignRepo> listed) {
        return new Data(
                name(),
                condition().map(Condition::getReason).orElse(null),
                condition().map(Condition::getMessage).orElse(null),
                CampaignStatus.Counts.of(repos),
                status().costUsd(),
                listed.stream()
                        .map(repo -> new Row(
                                repo.name(),
                                repo.state(),
                                agentOf(repo),
                                repo.costUsd(),
                                repo.pullRequest() == null
                                        ? null
                                        : repo.pullRequest().url(),
                                repo.held(),
                                repo.failure()))
                        .toList());
    }

    void print(List<CampaignRepo> listed, Terminal terminal) {
        CampaignStatus.Counts counts = CampaignStatus.Counts.of(repos);
        printState(terminal);
        if (repos.isEmpty()) {
            return;
        }
        terminal.println("[" + bar(counts) + "] " + (counts.total() - counts.pending() - counts.running()) + " of "
                + counts.total() + " have a result, for " + Text.dollars(status().costUsd()));
        terminal.println(counts.describe());
        terminal.println("");
        Table.lines(
                        List.of("REPOSITORY", "STATE", "COST", "AGENT", "DETAILS"),
                        listed.stream().map(this::row))
                .forEach(terminal::println);
        printFailures(terminal);
        if (counts.held() > 0) {
            terminal.println("\nTo read the held changes: " + commands.plugin("campaign", "diff", name()));
        }
    }

    private void printState(Terminal terminal) {
        Optional<Condition> current = condition()
                .filter(found -> Objects.equals(
                        found.getObservedGeneration(), campaign.getMetadata().getGeneration()));
        boolean isStalled =
                current.filter(found -> found.getType().equals("Stalled")).isPresent();
        terminal.println(
                isStalled ? Terminal.Colour.RED : Terminal.Colour.PLAIN,
                name() + ": "
                        + current.map(CampaignReport::stateOf)
                                .orElse("no operator has processed its current spec yet"));
    }

    /** The message of a campaign without a problem only repeats the counts, and is left out. */
    private static String stateOf(Condition condition) {
        boolean hasOnlyCounts = condition.getMessage().matches("(\\d+ \\w+(, )?)*");
        return condition.getReason() + (hasOnlyCounts ? "" : ": " + condition.getMessage());
    }

    private static String bar(CampaignStatus.Counts counts) {
        StringBuilder bar = new StringBuilder();
        int sum = 0;
        for (Segment segment : SEGMENTS) {
            sum += segment.states().stream().mapToInt(counts::in).sum();
            bar.repeat(segment.symbol(), BAR_WIDTH * sum / counts.total() - bar.length());
        }
        return bar.toString();
    }

    private List<String> row(CampaignRepo repo) {
        Stream<@Nullable String> details = Stream.of(
                repo.pullRequest() == null ? null : repo.pullRequest().url(),
                repo.held() == null ? null : describe(repo.held()),
                repo.failure() == null || repo.isBusy() || repo.hasEndedPullRequest()
                        ? null
                        : repo.failure().reason(),
                repo.canary() && campaign.getSpec().canary() > 0 ? "canary" : null,
                repo.dropped() ? "dropped out" : null);
        return Stream.of(
                        repo.name(),
                        repo.state().lowerCase(),
                        repo.costUsd() == 0 ? "" : Text.dollars(repo.costUsd()),
                        requireNonNullElse(agentOf(repo), ""),
                        details.filter(Objects::nonNull).collect(joining("; ")))
                .map(Table::orNone)
                .toList();
    }

    private static @Nullable String agentOf(CampaignRepo repo) {
        return Stream.of(repo.requested(), repo.run())
                .filter(Objects::nonNull)
                .map(CampaignRepo.Run::agent)
                .findFirst()
                .orElse(null);
    }

    private void printFailures(Terminal terminal) {
        List<CampaignRepo> failed =
                repos.stream().filter(repo -> repo.state() == State.FAILED).toList();
        CampaignRepo.failuresByCause(repos).forEach(group -> {
            CampaignRepo.Failure first = requireNonNull(group.getFirst().failure());
            terminal.println(
                    Terminal.Colour.RED,
                    "\n" + first.reason() + " (" + group.size() + "): "
                            + Text.shortList(
                                    group.stream().map(CampaignRepo::name).toList()));
            terminal.println("  " + (group.size() > 1 ? "In " + group.getFirst().name() + ": " : "") + first.message());
        });
        failed.stream()
                .map(CampaignRepo::run)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(
                        run -> terminal.println("\nTo read a run's log:      " + commands.plugin("logs", run.agent())));
        if (failed.stream().anyMatch(CampaignRepo::hasFailedToPublish)) {
            terminal.println("To publish an approved change again, without the model: "
                    + commands.plugin("campaign", "approve", name(), "REPOSITORY"));
        }
        if (failed.stream().anyMatch(repo -> repo.hasFailedRun() && !repo.hasFailedToPublish())) {
            terminal.println("To run the failed again:  " + commands.plugin("campaign", "retry", name()));
        }
    }

    /** Returns the one condition whose status is True. */
    private Optional<Condition> condition() {
        return status().conditions().stream()
                .filter(condition -> condition.getStatus().equals("True"))
                .findFirst();
    }

    private CampaignStatus status() {
        return requireNonNullElse(campaign.getStatus(), CampaignStatus.NONE);
    }

    private String name() {
        return campaign.getMetadata().getName();
    }
}

package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.postern.cli.output.Table;
import dev.postern.client.OperatorConfig;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.text.Text;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignSpec;
import dev.postern.planner.plan.ForgeWrites;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.validate.BudgetRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What applying a campaign would start.
 *
 * @param maxCostPerRunUsd null if a run has no limit on its cost
 * @param minHours the shortest time in which GitHub's rate limits let all runs start
 */
record CampaignPlan(
        List<Row> repos,
        int runs,
        @Nullable Double maxCostPerRunUsd,
        @Nullable Double maxCostUsd,
        int minHours) {

    /** @param action canary, run or skip */
    record Row(String name, String action, @Nullable String reason) {}

    /** @param progress the repositories of the campaign if it has already been applied; otherwise empty */
    static CampaignPlan of(
            CampaignSpec spec,
            SelectedRepos selected,
            List<CampaignRepo> progress,
            ResolvedRun run,
            OperatorConfig.@Nullable RateLimits limits) {
        Map<String, CampaignRepo> started =
                progress.stream().filter(repo -> repo.agents() > 0).collect(toMap(CampaignRepo::id, repo -> repo));
        int wave = CampaignRepo.presentWave(progress);
        long canaries = spec.canary()
                - progress.stream()
                        .filter(repo -> repo.wave() == wave && (repo.hasPassed() || (repo.canary() && !repo.dropped())))
                        .count();
        List<Row> rows = new ArrayList<>();
        int runs = 0;
        for (SelectedRepos.Repo repo : selected.all()) {
            String skipped = Optional.ofNullable(started.get(repo.id()))
                    .map(known -> "it has had its run, and is " + known.state().lowerCase())
                    .or(() -> Optional.ofNullable(repo.obstacle()).map(SelectedRepos.Obstacle::message))
                    .orElse(null);
            if (skipped == null) {
                runs++;
                rows.add(new Row(repo.name().toString(), runs <= canaries ? "canary" : "run", null));
            } else {
                rows.add(new Row(repo.name().toString(), "skip", skipped));
            }
        }
        Double perRun = maxCostOf(run);
        return new CampaignPlan(
                rows,
                runs,
                perRun,
                perRun == null ? null : (Double) (perRun * runs),
                minHours(runs, requireNonNull(run.delivery()), limits));
    }

    private static @Nullable Double maxCostOf(ResolvedRun run) {
        try {
            return BudgetRules.limitOf(run, "").orElse(0);
        } catch (Rejection _) {
            return null;
        }
    }

    /** The runs of the first hour start at once, so that hour does not count. */
    private static int minHours(int runs, ResolvedDelivery delivery, OperatorConfig.@Nullable RateLimits limits) {
        if (limits == null || !delivery.target().hasRateLimits() || runs == 0) {
            return 0;
        }
        int writesPerRun = Math.max(1, ForgeWrites.expected(delivery, false));
        int runsPerHour = Math.clamp(limits.writesPerHour() / writesPerRun, 1, limits.runsPerHour());
        return (runs - 1) / runsPerHour;
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (!repos.isEmpty()) {
            lines.addAll(Table.lines(
                    List.of("REPOSITORY", "ACTION", "REASON"),
                    repos.stream().map(row -> List.of(row.name(), row.action(), Table.orNone(row.reason())))));
            lines.add("");
        }
        lines.add("Selected: " + repos.size() + ". To run: " + runs + ". " + cost());
        if (minHours > 0) {
            lines.add("GitHub's rate limits spread the runs over more than " + minHours
                    + (minHours == 1 ? " hour." : " hours."));
        }
        lines.add("Nothing was started.");
        return lines;
    }

    private String cost() {
        if (maxCostUsd == null || maxCostPerRunUsd == null) {
            return "The cost has no limit, because the recipe has no budget.maxCostUsd that the gateway enforces.";
        }
        return maxCostPerRunUsd == 0
                ? "The recipe calls no model."
                : "Cost: at most " + Text.dollars(maxCostUsd) + ", at a limit of " + Text.dollars(maxCostPerRunUsd)
                        + " for each run.";
    }
}

package dev.postern.protocol.archive;

import java.util.OptionalDouble;

/** What the runs of one recipe, campaign, repository, namespace or model have cost. A pull request counts once, however many runs it had. */
public record CostRow(String name, long runs, double costUsd, long pullRequests, long merged, long closed) {
    public enum Grouping {
        RECIPE,
        CAMPAIGN,
        REPO,
        NAMESPACE,
        MODEL
    }

    /** Returns the merged pull requests as a share of those that were merged or closed. */
    public OptionalDouble mergeRate() {
        return merged + closed == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) merged / (merged + closed));
    }

    public OptionalDouble costPerMerged() {
        return merged == 0 ? OptionalDouble.empty() : OptionalDouble.of(costUsd / merged);
    }

    public CostRow plus(CostRow other) {
        return new CostRow(
                name,
                runs + other.runs,
                costUsd + other.costUsd,
                pullRequests + other.pullRequests,
                merged + other.merged,
                closed + other.closed);
    }
}

package dev.postern.protocol.archive;

/** What the runs of one recipe, campaign, repository, namespace or model have cost. A pull request counts once, however many runs it had. */
public record CostRow(String name, long runs, double costUsd, long pullRequests, long merged, long closed) {
    public enum Grouping {
        RECIPE,
        CAMPAIGN,
        REPO,
        NAMESPACE,
        MODEL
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

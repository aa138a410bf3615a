package dev.postern.operator.render;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.DeliverySpec;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Branches;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Inert;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Line;
import dev.postern.protocol.Network;
import dev.postern.protocol.Origin;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.Text;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The courier's plan, and the refusals that are particular to delivery. */
final class Deliveries {
    private static final Duration BACKSTOP_MARGIN = Duration.ofSeconds(5);

    /** Longer than any forge takes, so the cut is the courier's. */
    private static final int TITLE_CHARS = 1000;

    /** For each side of the summary, which leaves room for it and for the footer. */
    private static final int BODY_PART_CHARS = 25_000;

    private Deliveries() {}

    static CourierPlan plan(Run run, DeliverySpec delivery, List<InitPlan.Clone> clones, Network network)
            throws Refusal {
        if (clones.isEmpty()) {
            throw new Refusal("NoRepository", "resources.repos", "delivery needs a repo in resources.repos");
        }
        InitPlan.Clone delivered = clones.getFirst();
        Remote remote = delivered.remote();
        if (remote.credential() == null) {
            throw new Refusal(
                    "NoCredential",
                    "resources.repos[0]",
                    "delivery needs a git credential: token_secret or github_app on the first repo, or the broker parameters git_credential and git_credential_url");
        }
        Branches branches = branches(run, delivery.pullRequest());
        RepoName target = target(run, remote);
        return new CourierPlan(
                run.agent().getMetadata().getNamespace() + "/" + run.name(),
                run.agent().getMetadata().getUid(),
                source(run),
                new Remote(remote.url(), requireNonNullElse(remote.name(), target), remote.credential()),
                delivered.ref(),
                branches,
                pullRequest(delivery.pullRequest(), run, target, apiUrl(delivery.pullRequest(), remote)),
                Policies.of(delivery.policy()),
                network,
                Duration.ofMinutes(delivery.timeoutMinutes()).toSeconds());
    }

    private static CourierPlan.Source source(Run run) {
        Duration backstop = Duration.ofMinutes(run.station().deadlineMinutes())
                .plus(AgentPlan.GRACE)
                .plus(AgentPlan.BUNDLING)
                .plus(AgentPlan.CLOSING)
                .plus(BACKSTOP_MARGIN);
        return run.redelivery() == null
                ? new CourierPlan.Supervisor(Line.COURIER_PORT, backstop.toSeconds())
                : run.redelivery().work();
    }

    /** A parameter may hold an outsider's text; a template is the team's own, and may mention whom it likes. */
    private static CourierPlan.PullRequest pullRequest(
            DeliverySpec.PullRequest wanted, Run run, RepoName target, URI apiUrl) throws Refusal {
        Map<String, String> parameters = run.spec().parameters();
        String title =
                Text.cut(Placeholders.fill(wanted.titleTemplate(), parameters, Inert::line, TITLE_CHARS), TITLE_CHARS);
        if (title.isBlank()) {
            throw new Refusal(
                    "EmptyTitle",
                    "delivery.pullRequest.titleTemplate",
                    "titleTemplate gives an empty title with these parameters");
        }
        // Split before it is filled, so that no parameter can name the summary.
        String template =
                IssueRun.number(run).map(number -> "Closes #" + number + "\n\n").orElse("")
                        + Run.given(wanted.bodyTemplate()).orElse("{summary}");
        List<String> body = Stream.of(template.split("\\{summary}", 2))
                .map(part ->
                        Text.cut(Placeholders.fill(part, parameters, Inert::inline, BODY_PART_CHARS), BODY_PART_CHARS))
                .toList();
        return new CourierPlan.PullRequest(
                apiUrl,
                target,
                title,
                body,
                wanted.draft(),
                wanted.labels(),
                wanted.reviewers(),
                IssueRun.followUp(run).isPresent());
    }

    private static Branches branches(Run run, DeliverySpec.PullRequest wanted) throws Refusal {
        String head = GitNames.checked("branch", "the branch", "InvalidBranch", run.branch());
        if (head.matches("\\p{XDigit}{40}")) {
            throw new Refusal(
                    "InvalidBranch",
                    "branch",
                    "the branch " + head + " looks like a commit, so a forge will not take it");
        }
        String base = GitNames.checked("delivery.pullRequest.base", "the base", "InvalidBase", wanted.base());
        if (head.equals(base)) {
            throw new Refusal(
                    "BranchIsBase",
                    "branch",
                    "the branch " + head + " equals the base: a pull request needs a branch of its own");
        }
        return new Branches(head, base);
    }

    private static RepoName target(Run run, Remote remote) throws Refusal {
        Optional<String> named = Run.given(run.spec().targetRepo());
        if (named.isPresent()) {
            return RepoName.parse(named.get())
                    .orElseThrow(() -> new Refusal("NoTargetRepo", "targetRepo", "targetRepo must be owner/name"));
        }
        return Optional.ofNullable(remote.name())
                .orElseThrow(
                        () -> new Refusal(
                                "NoTargetRepo",
                                "targetRepo",
                                "there is no owner/name to open the pull request on: the repo's URL has none, so set targetRepo"));
    }

    private static URI apiUrl(DeliverySpec.PullRequest wanted, Remote remote) throws Refusal {
        Optional<URI> named = Addresses.api(wanted);
        String host = Origin.of(remote.url()).host();
        if (named.isEmpty() && !host.equals(Addresses.GITHUB)) {
            throw new Refusal(
                    "NoApiUrl",
                    "delivery.pullRequest.apiUrl",
                    "the repo is on " + host
                            + ", not github.com, so delivery.pullRequest.apiUrl must name that forge's API");
        }
        return named.orElse(Addresses.GITHUB_API);
    }
}

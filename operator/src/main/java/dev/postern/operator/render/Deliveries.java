package dev.postern.operator.render;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.DeliverySpec;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Branches;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Inert;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Marker;
import dev.postern.protocol.Origin;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.Text;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The courier's plan, and the refusals that are particular to delivery. */
final class Deliveries {
    private static final URI GITHUB_API = URI.create("https://api.github.com");
    private static final Duration BACKSTOP_MARGIN = Duration.ofSeconds(5);

    /** Longer than any forge takes, so the cut is the courier's. */
    private static final int TITLE_CHARS = 1000;

    private Deliveries() {}

    static CourierPlan plan(Run run, DeliverySpec delivery, List<InitPlan.Clone> clones) throws Refusal {
        if (clones.isEmpty()) {
            throw new Refusal("NoRepository", "delivery needs a repo in resources.repos");
        }
        InitPlan.Clone delivered = clones.getFirst();
        Remote remote = delivered.remote();
        if (remote.credential() == null) {
            throw new Refusal(
                    "NoCredential",
                    "delivery needs a git credential: token_secret on the first repo, or the broker parameters git_credential and git_credential_url");
        }
        DeliverySpec.PullRequest wanted = delivery.pullRequest();
        Branches branches = branches(run, wanted);
        RepoName target = target(run, remote);
        // A parameter may hold an outsider's text; the template is the team's own, and may mention whom it likes.
        String title = Text.cut(
                Placeholders.fill(wanted.titleTemplate(), run.spec().parameters(), Inert::line, TITLE_CHARS),
                TITLE_CHARS);
        if (title.isBlank()) {
            throw new Refusal("EmptyTitle", "titleTemplate gives an empty title with these parameters");
        }
        Duration backstop = Duration.ofMinutes(run.station().deadlineMinutes())
                .plus(AgentPlan.GRACE)
                .plus(AgentPlan.BUNDLING)
                .plus(BACKSTOP_MARGIN);
        return new CourierPlan(
                run.agent().getMetadata().getNamespace() + "/" + run.name(),
                new Remote(remote.url(), requireNonNullElse(remote.name(), target), remote.credential()),
                delivered.ref(),
                branches,
                new CourierPlan.PullRequest(apiUrl(wanted, remote), target, title, wanted.draft()),
                Marker.LINE_PORT,
                backstop.toSeconds());
    }

    private static Branches branches(Run run, DeliverySpec.PullRequest wanted) throws Refusal {
        String head = GitNames.checked("the branch", "InvalidBranch", run.branch());
        String base = GitNames.checked("the base", "InvalidBase", wanted.base());
        if (head.equals(base)) {
            throw new Refusal(
                    "BranchIsBase",
                    "the branch " + head + " equals the base: a pull request needs a branch of its own");
        }
        return new Branches(head, base);
    }

    private static RepoName target(Run run, Remote remote) throws Refusal {
        Optional<String> named = Run.given(run.spec().targetRepo());
        if (named.isPresent()) {
            return RepoName.parse(named.get())
                    .orElseThrow(() -> new Refusal("NoTargetRepo", "targetRepo must be owner/name"));
        }
        return Optional.ofNullable(remote.name())
                .orElseThrow(
                        () -> new Refusal(
                                "NoTargetRepo",
                                "there is no owner/name to open the pull request on: the repo's URL has none, so set targetRepo"));
    }

    private static URI apiUrl(DeliverySpec.PullRequest wanted, Remote remote) throws Refusal {
        Optional<String> named = Run.given(wanted.apiUrl());
        if (named.isPresent()) {
            return Repos.baseUrl("delivery.pullRequest.apiUrl", named.get());
        }
        String host = Origin.of(remote.url()).host();
        if (!host.equals("github.com")) {
            throw new Refusal(
                    "NoApiUrl",
                    "the repo is on " + host
                            + ", not github.com, so delivery.pullRequest.apiUrl must name that forge's API");
        }
        return GITHUB_API;
    }
}

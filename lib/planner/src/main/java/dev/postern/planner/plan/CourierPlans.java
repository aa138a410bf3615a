package dev.postern.planner.plan;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.net.ControlChannel;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.Origin;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.common.text.Text;
import dev.postern.crds.AgentSource;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.IssueRun;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.validate.Addresses;
import dev.postern.planner.validate.GitNames;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Remote;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The courier's plan, and the refusals that are particular to delivery. */
public final class CourierPlans {
    private static final Duration BACKSTOP_MARGIN = Duration.ofSeconds(5);

    /** Longer than any forge takes, so the cut is the courier's. */
    private static final int TITLE_CHARS = 1000;

    /** For each side of the summary, which leaves room for it and for the footer. */
    private static final int BODY_PART_CHARS = 25_000;

    private CourierPlans() {}

    public static CourierPlan plan(
            RunRequest run, DeliverySpec delivery, List<InitPlan.Clone> clones, NetworkSettings network)
            throws Refusal {
        if (clones.isEmpty()) {
            throw new Refusal(Reason.NO_REPOSITORY, "resources.repos", "delivery needs a repo in resources.repos");
        }
        InitPlan.Clone delivered = clones.getFirst();
        Remote remote = delivered.remote();
        if (remote.credential() == null) {
            throw new Refusal(
                    Reason.NO_CREDENTIAL,
                    "resources.repos[0]",
                    "delivery needs a git credential: token_secret or github_app on the first repo, or the broker parameters git_credential and git_credential_url");
        }
        Branches branches = branches(run, delivery.pullRequest());
        ForgeRef target = target(run, remote, apiUrl(delivery.pullRequest(), remote));
        return new CourierPlan(
                run.agent().getMetadata().getNamespace() + "/" + run.name(),
                run.agent().getMetadata().getUid(),
                source(run),
                new Remote(remote.url(), requireNonNullElse(remote.name(), target.repo()), remote.credential()),
                delivered.ref(),
                branches,
                pullRequest(delivery.pullRequest(), run, target),
                PolicyPlans.of(delivery.policy()),
                network,
                Duration.ofMinutes(delivery.timeoutMinutes()).toSeconds());
    }

    private static CourierPlan.Source source(RunRequest run) {
        Duration backstop = Duration.ofMinutes(run.station().deadlineMinutes())
                .plus(AgentPlan.TERMINATION_GRACE)
                .plus(AgentPlan.BUNDLING_TIMEOUT)
                .plus(AgentPlan.SHUTDOWN_TIMEOUT)
                .plus(BACKSTOP_MARGIN);
        return run.redelivery() == null
                ? new CourierPlan.Supervisor(ControlChannel.COURIER_PORT, backstop.toSeconds())
                : run.redelivery().work();
    }

    /** A parameter may hold an outsider's text; a template is the team's own, and may mention whom it likes. */
    private static CourierPlan.PullRequest pullRequest(DeliverySpec.PullRequest wanted, RunRequest run, ForgeRef target)
            throws Refusal {
        Map<String, String> parameters = run.spec().parameters();
        String title = Text.truncate(
                Placeholders.fill(wanted.titleTemplate(), parameters, ForgeTextEscaper::line, TITLE_CHARS),
                TITLE_CHARS);
        if (title.isBlank()) {
            throw new Refusal(
                    Reason.EMPTY_TITLE,
                    "delivery.pullRequest.titleTemplate",
                    "titleTemplate gives an empty title with these parameters");
        }
        // Split before it is filled, so that no parameter can name the summary.
        String template = IssueRun.issue(run)
                        .map(issue -> "Closes #" + issue.number() + "\n\n")
                        .orElse("")
                + RunRequest.given(wanted.bodyTemplate()).orElse("{summary}");
        List<String> body = Stream.of(template.split("\\{summary}", 2))
                .map(part -> Text.truncate(
                        Placeholders.fill(part, parameters, ForgeTextEscaper::inline, BODY_PART_CHARS),
                        BODY_PART_CHARS))
                .toList();
        return new CourierPlan.PullRequest(
                target,
                title,
                body,
                wanted.draft(),
                wanted.labels(),
                wanted.reviewers(),
                IssueRun.issue(run).map(AgentSource.Issue::followUp).isPresent());
    }

    private static Branches branches(RunRequest run, DeliverySpec.PullRequest wanted) throws Refusal {
        String head = GitNames.checked("branch", "the branch", Reason.INVALID_BRANCH, run.branch());
        if (head.matches("\\p{XDigit}{40}")) {
            throw new Refusal(
                    Reason.INVALID_BRANCH,
                    "branch",
                    "the branch " + head + " looks like a commit, so a forge will not take it");
        }
        String base = GitNames.checked("delivery.pullRequest.base", "the base", Reason.INVALID_BASE, wanted.base());
        if (head.equals(base)) {
            throw new Refusal(
                    Reason.BRANCH_IS_BASE,
                    "branch",
                    "the branch " + head + " equals the base: a pull request needs a branch of its own");
        }
        return new Branches(head, base);
    }

    private static ForgeRef target(RunRequest run, Remote remote, URI apiUrl) throws Refusal {
        Optional<String> named = RunRequest.given(run.spec().targetRepo());
        if (named.isPresent()) {
            return ForgeKinds.reference(apiUrl, named.get())
                    .orElseThrow(
                            () -> new Refusal(Reason.NO_TARGET_REPO, "targetRepo", "targetRepo must be owner/name"));
        }
        return Optional.ofNullable(remote.name())
                .flatMap(name -> ForgeKinds.reference(apiUrl, name.toString()))
                .orElseThrow(
                        () -> new Refusal(
                                Reason.NO_TARGET_REPO,
                                "targetRepo",
                                "there is no owner/name to open the pull request on: the repo's URL has none, so set targetRepo"));
    }

    private static URI apiUrl(DeliverySpec.PullRequest wanted, Remote remote) throws Refusal {
        return Addresses.api(wanted)
                .or(() -> ForgeKinds.hostedApiUrl(remote.url()))
                .orElseThrow(() -> new Refusal(
                        Reason.NO_API_URL,
                        "delivery.pullRequest.apiUrl",
                        "the repo is on " + Origin.of(remote.url()).host()
                                + ", whose API address is not known: set delivery.pullRequest.apiUrl"));
    }
}

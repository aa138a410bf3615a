package dev.postern.planner.resolve;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.agent.Turn;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.metadata.OwnerReferences;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.EarlierTurns;
import dev.postern.planner.request.Redelivery;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.RunIdentity;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.TextTemplate;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Adds an Agent to its resolved recipe: its names, its branch, and the texts that its parameters fill. */
public final class RunResolver {
    /** The prompt is not filled beyond this size, which is also the most that a run accepts. */
    public static final int MAX_PROMPT_BYTES = 512 << 10;

    /** Longer than any forge accepts, so that the courier decides where to cut. */
    private static final int MAX_TITLE_CHARS = 1000;

    /** For each side of the summary, which leaves room for the summary and the footer. */
    private static final int MAX_BODY_PART_CHARS = 25_000;

    private final RunRequest request;
    private final AgentSpec spec;
    private final ResolvedRecipe recipe;
    private final Problems problems;

    private RunResolver(RunRequest request, ResolvedRecipe recipe, Problems problems) {
        this.request = request;
        this.spec = request.spec();
        this.recipe = recipe;
        this.problems = problems;
    }

    public static ResolvedRun resolve(RunRequest request, ResolvedRecipe recipe, Problems problems) {
        RunResolver resolver = new RunResolver(request, recipe, problems);
        return new ResolvedRun(
                resolver.identity(),
                recipe,
                resolver.prompt(),
                resolver.variables(),
                InputResolver.resolve(request, recipe, problems),
                Optional.ofNullable(request.recipe().delivery())
                        .flatMap(resolver::delivery)
                        .orElse(null),
                null);
    }

    private RunIdentity identity() {
        return new RunIdentity(
                OwnerReferences.controlledBy(request.agent()),
                request.agent().getMetadata().getNamespace(),
                request.stationName(),
                request.recipeName(),
                spec.taskId());
    }

    private String prompt() {
        return Placeholders.fill(
                        request.recipe().prompt(), spec.parameters(), UnaryOperator.identity(), MAX_PROMPT_BYTES)
                + Stream.of(foreignPullRequest(), message(), request.issue().map(AgentSource.Issue::followUp))
                        .flatMap(Optional::stream)
                        .map(text -> "\n\n" + text)
                        .collect(joining());
    }

    private Optional<String> message() {
        Optional<String> message = OptionalText.of(spec.message());
        List<Turn> earlier = request.inherited() == null
                ? request.issueContext().turns()
                : request.inherited().turns();
        return request.inherited() == null && earlier.isEmpty()
                ? message
                : Optional.of(EarlierTurns.describe(earlier) + "# What to do now\n\n"
                        + message.orElse(hasFeedbackOrMerge() ? "Deal with what follows." : "Go on with the task."));
    }

    private boolean hasFeedbackOrMerge() {
        return request.issue()
                .filter(issue -> issue.followUp() != null || issue.context().merge() != IssueContext.Merge.NONE)
                .isPresent();
    }

    private Optional<IssueContext.PullRequest> openPullRequest() {
        return Optional.ofNullable(request.issueContext().pullRequest());
    }

    private Optional<String> foreignPullRequest() {
        return openPullRequest()
                .filter(IssueContext.PullRequest::foreign)
                .map(
                        _ ->
                                "The text above describes a person's pull request, whose changes are already on the current branch.");
    }

    private Map<String, String> variables() {
        return Map.of(
                "AGENT_NAME", request.name(),
                "STATION_NAME", request.stationName(),
                "TASK_ID", requireNonNullElse(spec.taskId(), ""),
                "TARGET_REPO", targetRepo().orElse(""),
                "BRANCH_NAME", request.branch(),
                "WORKSPACE_DIR", PodPaths.POD.workspace().toString());
    }

    private Optional<String> targetRepo() {
        return OptionalText.of(spec.targetRepo())
                .or(() -> recipe.repos().stream()
                        .findFirst()
                        .map(repo -> repo.remote().name())
                        .map(RepoName::toString));
    }

    /** Returns empty if the forge or the target repository is unknown, which has been reported. */
    private Optional<ResolvedDelivery> delivery(DeliverySpec delivery) {
        DeliverySpec.PullRequest wanted = delivery.pullRequest();
        TextTemplate title = title(wanted);
        DeliverySettings settings = recipe.delivery();
        if (settings == null || problems.hasAt("targetRepo")) {
            return Optional.empty();
        }
        InitPlan.Clone repo = recipe.repos().getFirst();
        Remote remote = repo.remote();
        Redelivery redelivery = request.redelivery();
        String base = openPullRequest().map(IssueContext.PullRequest::base).orElse(wanted.base());
        InitPlan.Merge merge = redelivery == null
                ? InitPlan.Merge.valueOf(request.issueContext().merge().name())
                : InitPlan.Merge.NONE;
        return problems.attempt(() -> target(settings.apiUrl()))
                .map(target -> new ResolvedDelivery(
                        settings,
                        new Remote(remote.url(), requireNonNullElse(remote.name(), target.repo()), remote.credential()),
                        repo.ref(),
                        new Branches(request.branch(), base),
                        request.continuesBranch(),
                        request.hasGeneratedBranch(),
                        merge,
                        pullRequest(wanted, target, title),
                        commits(delivery, settings),
                        spec.holdsWork(),
                        redelivery == null ? null : redelivery.work(),
                        request.earlierRepositoryId().orElse(null)));
    }

    private CourierPlan.PullRequest pullRequest(DeliverySpec.PullRequest wanted, ForgeRef target, TextTemplate title) {
        boolean foreign =
                openPullRequest().filter(IssueContext.PullRequest::foreign).isPresent()
                        && !request.leavesEarlierBranch();
        return new CourierPlan.PullRequest(
                target,
                title,
                body(wanted, target.repo()),
                wanted.draft(),
                wanted.labels(),
                wanted.reviewers(),
                request.needsOpenPullRequest(),
                foreign);
    }

    private ForgeRef target(URI apiUrl) throws Rejection {
        return targetRepo()
                .flatMap(path -> ForgeKinds.reference(apiUrl, path))
                .orElseThrow(() -> new Rejection(
                        Reason.NO_TARGET_REPO,
                        "targetRepo",
                        OptionalText.of(spec.targetRepo()).isPresent()
                                ? "targetRepo must be owner/name, such as acme/app"
                                : "the repo's URL has no owner/name to open the pull request on: set targetRepo"));
    }

    private TextTemplate title(DeliverySpec.PullRequest wanted) {
        TextTemplate title = new TemplateResolver(
                        spec.parameters(), ForgeTextEscaper::escapeReferences, MAX_TITLE_CHARS)
                .withTitle(wanted.titleTemplate());
        // A template that is blank by itself is the recipe's problem.
        if (title.slots().isEmpty()
                && title.literals().getFirst().isBlank()
                && !wanted.titleTemplate().isBlank()) {
            problems.add(
                    Reason.EMPTY_TITLE,
                    "delivery.pullRequest.titleTemplate",
                    "titleTemplate gives an empty title with these parameters: give them a value, or add fixed text to the template");
        }
        return title;
    }

    private TextTemplate body(DeliverySpec.PullRequest wanted, RepoName target) {
        String template = request.issue()
                        .map(issue -> "Closes " + issueRepository(target) + "#" + issue.number() + "\n\n")
                        .orElse("")
                + OptionalText.of(wanted.bodyTemplate()).orElse("{summary}");
        return new TemplateResolver(spec.parameters(), ForgeTextEscaper::escapeMarkdown, MAX_BODY_PART_CHARS)
                .withTitleAndSummary(template);
    }

    /** A bare number would close an unrelated issue in any other repository than the issue's. */
    private String issueRepository(RepoName target) {
        RepoName source = recipe.repos().getFirst().remote().name();
        return source == null || target.is(source.toString()) ? "" : source.toString();
    }

    private CourierPlan.Commits commits(DeliverySpec delivery, DeliverySettings settings) {
        TemplateResolver messages =
                new TemplateResolver(spec.parameters(), ForgeTextEscaper::escapeReferences, MAX_BODY_PART_CHARS);
        return new CourierPlan.Commits(
                settings.author(),
                OptionalText.of(delivery.commitMessage())
                        .map(messages::withTitleAndSummary)
                        .orElse(null),
                delivery.signOff(),
                settings.signingKey(),
                delivery.signWithApp());
    }
}

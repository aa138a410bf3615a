package dev.postern.planner.request;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.Inherited;
import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.field.GitNames;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.metadata.ObjectNames;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An Agent, together with the objects that it refers to.
 *
 * @param station as the recipe's own, even if it is shared
 * @param redelivery null for a run with an agent of its own
 * @param inherited null unless the Agent continues another
 */
@RecordBuilder
public record RunRequest(
        Agent agent,
        String stationName,
        StationSpec station,
        Recipe recipe,
        @Nullable Redelivery redelivery,
        @Nullable Inherited inherited)
        implements RunRequestBuilder.With {

    /** For previewing the run of an Agent that has not been created. */
    public static RunRequest sample(AgentSpec spec, StationSpec station, Recipe recipe) {
        return new RunRequest(sample(spec), spec.stationRef(), station, recipe, null, null);
    }

    public static Agent sample(AgentSpec spec) {
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName("sample")
                .withNamespace("sample")
                .withUid("sample")
                .build());
        agent.setSpec(spec);
        return agent;
    }

    /** Returns a copy whose Agent has a sample value for each of these parameters that it lacks. */
    public RunRequest withSampleParameters(List<String> names) {
        Map<String, String> parameters = new HashMap<>(spec().parameters());
        names.forEach(name -> parameters.putIfAbsent(name, "x"));
        Agent copy = new Agent();
        copy.setMetadata(new ObjectMetaBuilder(agent.getMetadata()).build());
        copy.setSpec(agent.getSpec().withParameters(parameters));
        return withAgent(copy);
    }

    /** Returns this run as a spawner would start it for an issue. */
    public RunRequest withSampleIssue() {
        RunRequest copy = withSampleParameters(List.of());
        AgentSource.Issue.SAMPLE.writeTo(copy.agent());
        return copy;
    }

    public String name() {
        return agent.getMetadata().getName();
    }

    public String recipeName() {
        return requireNonNull(station.agentDefRef());
    }

    /** This includes what the Agent takes over from one that it redelivers or continues. */
    public AgentSpec spec() {
        if (redelivery != null) {
            return redelivery.inheritInto(agent.getSpec()).withRepoParameter();
        }
        return (inherited == null ? agent.getSpec() : Continuation.inheritInto(agent.getSpec(), inherited))
                .withRepoParameter();
    }

    /** A run is for the issue of the Agent that it redelivers or continues. */
    public Optional<AgentSource.Issue> issue() {
        Map<String, String> annotations = redelivery != null
                ? Continuation.annotationsOf(redelivery.original())
                : Continuation.merged(
                        inherited == null ? Map.of() : inherited.annotations(),
                        agent.getMetadata().getAnnotations());
        return AgentSource.Issue.read(annotations, spec().parameters());
    }

    public IssueContext issueContext() {
        return issue().map(AgentSource.Issue::context).orElse(IssueContext.NONE);
    }

    /** A redelivery is for the campaign of the Agent that did the work. */
    private Optional<AgentSource.Campaign> campaign() {
        return AgentSource.Campaign.read(agent)
                .or(() -> Optional.ofNullable(redelivery)
                        .map(Redelivery::original)
                        .flatMap(AgentSource.Campaign::read));
    }

    /** Whether the run adds to an open pull request, and may open no other. */
    public boolean needsOpenPullRequest() {
        return !leavesEarlierBranch()
                && (issue().filter(AgentSource.Issue::needsOpenPullRequest).isPresent()
                        || campaign()
                                .filter(AgentSource.Campaign::hasPullRequest)
                                .isPresent());
    }

    /** Whether the run starts at the tip of its branch, if that exists. */
    public boolean continuesBranch() {
        return inherited != null || Boolean.TRUE.equals(spec().continueBranch());
    }

    /** Whether a redelivery or a continuation goes to a branch of its own, and so to a new pull request. */
    public boolean leavesEarlierBranch() {
        String earlier = redelivery != null
                ? redelivery.inheritInto(AgentSpec.of(stationName)).branch()
                : inherited == null ? null : inherited.branch();
        return earlier != null && !earlier.equals(branch());
    }

    /**
     * Returns the forge's id of the repository that the earlier run worked on, which this run must reach too. It is empty if this
     * Agent names a repository itself. A campaign's approval always names one, so its id comes from the campaign.
     */
    public Optional<String> earlierRepositoryId() {
        return Continuation.unlessRetargeted(
                        agent,
                        redelivery != null
                                ? Continuation.repositoryIdOf(redelivery.original())
                                : Optional.ofNullable(inherited).map(Inherited::repositoryId))
                .or(() -> AgentSource.Campaign.read(agent)
                        .filter(_ -> redelivery != null
                                && OptionalText.of(agent.getSpec().targetRepo()).isEmpty())
                        .map(AgentSource.Campaign::repositoryId));
    }

    public String branch() {
        return OptionalText.of(spec().branch()).orElseGet(() -> defaultBranchOf(name()));
    }

    /** Whether Postern chose the branch's name: it is the default one, or that of an issue or a campaign. */
    public boolean hasGeneratedBranch() {
        boolean named = OptionalText.of(agent.getSpec().branch()).isPresent()
                || (redelivery != null
                        && OptionalText.of(redelivery.original().getSpec().branch())
                                .isPresent());
        return !named
                || issue().map(AgentSource.Issue::defaultBranch)
                        .or(() -> campaign().map(AgentSource.Campaign::defaultBranch))
                        .filter(branch()::equals)
                        .isPresent();
    }

    /** Kubernetes accepts names that git does not, such as {@code x.lock}. */
    static String defaultBranchOf(String agentName) {
        String branch = "agent/" + agentName;
        return GitNames.isValid(branch)
                ? branch
                : "agent/" + ObjectNames.shortened(agentName).replace('.', '-');
    }
}

package dev.postern.crds.agent;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why an Agent exists. It is stored in the Agent's labels, annotations and parameters, and only this file knows
 * how. Agents outlive an upgrade, so the stored form must not change.
 */
public sealed interface AgentSource {
    static AgentSource of(Agent agent) {
        return Issue.read(agent.getMetadata().getAnnotations(), agent.getSpec().parameters())
                .map(AgentSource.class::cast)
                .or(() -> Campaign.read(agent))
                .orElseGet(() ->
                        agent.getMetadata().getLabels().containsKey(Labels.SPAWNER) ? new Scheduled() : new Manual());
    }

    /** Makes a rerun count for the same issue as the earlier Agent. It changes no parameter. */
    static void inherit(Agent earlier, Agent repeat) {
        if (of(earlier) instanceof Issue issue) {
            repeat.getMetadata().getAnnotations().putAll(issue.annotations());
        }
    }

    /** Stores this source on an Agent that has its spec, and its spawner's label if a spawner creates it. */
    default void writeTo(Agent agent) {}

    /** A person or a pipeline created the Agent. */
    record Manual() implements AgentSource {}

    /** A spawner's schedule created the Agent. The spawner's label alone says so. */
    record Scheduled() implements AgentSource {}

    /**
     * The Agent works on one repository of a campaign.
     *
     * @param repositoryId the forge's id, which a rename does not change; null if the Agent's creator left it out
     * @param hasPullRequest whether the run adds to an open pull request, and may open no other
     */
    record Campaign(String name, @Nullable String repositoryId, boolean hasPullRequest) implements AgentSource {

        private static final String REPOSITORY_ID = Api.GROUP + "/repository-id";
        private static final String HAS_PULL_REQUEST = Api.GROUP + "/has-pull-request";

        public static Optional<Campaign> read(Agent agent) {
            Map<String, String> annotations = agent.getMetadata().getAnnotations();
            return Optional.ofNullable(agent.getMetadata().getLabels().get(Labels.CAMPAIGN))
                    .map(name -> new Campaign(
                            name, annotations.get(REPOSITORY_ID), annotations.containsKey(HAS_PULL_REQUEST)));
        }

        /** The branch that the campaign pushes, unless it names one, or this name cannot be used. */
        public String defaultBranch() {
            return "agents/campaign-" + name;
        }

        @Override
        public void writeTo(Agent agent) {
            agent.getMetadata().getLabels().put(Labels.CAMPAIGN, name);
            Map<String, String> annotations = agent.getMetadata().getAnnotations();
            annotations.compute(REPOSITORY_ID, (_, _) -> repositoryId);
            annotations.compute(HAS_PULL_REQUEST, (_, _) -> hasPullRequest ? "true" : null);
        }
    }

    /**
     * The Agent works on an issue. Its pull request closes the issue, and its agent must report a result.
     *
     * @param repo the repository's owner/name
     * @param followUp the feedback on the pull request, which is appended to the prompt; null in the first round
     */
    record Issue(
            long number,
            String repo,
            String title,
            String body,
            String url,
            @Nullable String followUp,
            IssueContext context)
            implements AgentSource {
        private static final KubernetesSerialization JSON = new KubernetesSerialization();
        private static final String CONTEXT_ANNOTATION = Api.GROUP + "/issue-context";
        private static final String ANNOTATION = Api.GROUP + "/issue";

        // Recipes name these parameters in their placeholders, except for the last.
        private static final String NUMBER = "issue_number";
        private static final String REPO = AgentSpec.REPO_PARAMETER;
        private static final String TITLE = "issue_title";
        private static final String BODY = "issue_body";
        private static final String URL = "issue_url";
        private static final String FOLLOW_UP = "follow_up";

        /** Stands in for a real issue when a recipe is checked. */
        public static final Issue SAMPLE = new Issue(1, "x", "x", "x", "x", null, IssueContext.NONE);

        /** The branch that the first round pushes, unless that name cannot be used. */
        public String defaultBranch() {
            return defaultBranchOf(number);
        }

        public static String defaultBranchOf(long issue) {
            return "agents/issue-" + issue;
        }

        /** Whether the run adds to an open pull request, and may open no other. */
        public boolean needsOpenPullRequest() {
            return followUp != null || context.pullRequest() != null;
        }

        /** Returns the same issue without what was meant for one run alone. */
        public Issue forLaterRun() {
            return new Issue(
                    number,
                    repo,
                    title,
                    body,
                    url,
                    null,
                    new IssueContext(context.pullRequest(), IssueContext.Merge.NONE, context.attachments(), List.of()));
        }

        @Override
        public void writeTo(Agent agent) {
            agent.getMetadata().getAnnotations().putAll(annotations());
            agent.setSpec(agent.getSpec().withParameters(addedTo(agent.getSpec().parameters())));
        }

        public Map<String, String> addedTo(Map<String, String> others) {
            Map<String, String> parameters = new HashMap<>(others);
            parameters.putAll(Map.of(NUMBER, Long.toString(number), REPO, repo, TITLE, title, BODY, body, URL, url));
            parameters.compute(FOLLOW_UP, (_, _) -> followUp);
            return parameters;
        }

        public Map<String, String> annotations() {
            return context.equals(IssueContext.NONE)
                    ? Map.of(ANNOTATION, Long.toString(number))
                    : Map.of(ANNOTATION, Long.toString(number), CONTEXT_ANNOTATION, JSON.asJson(context));
        }

        public static Optional<Issue> read(Map<String, String> annotations, Map<String, String> parameters) {
            return Optional.ofNullable(annotations.get(ANNOTATION))
                    .filter(number -> number.matches("\\d{1,18}"))
                    .map(number -> new Issue(
                            Long.parseLong(number),
                            parameters.getOrDefault(REPO, ""),
                            parameters.getOrDefault(TITLE, ""),
                            parameters.getOrDefault(BODY, ""),
                            parameters.getOrDefault(URL, ""),
                            parameters.get(FOLLOW_UP),
                            readContext(annotations.getOrDefault(CONTEXT_ANNOTATION, "{}"))));
        }

        /** Anyone who may create an Agent can write this annotation, so it may hold anything. */
        private static IssueContext readContext(String json) {
            try {
                return requireNonNullElse(JSON.unmarshal(json, IssueContext.class), IssueContext.NONE);
            } catch (RuntimeException _) {
                return IssueContext.NONE;
            }
        }
    }
}

package dev.postern.crds.agent;

import dev.postern.crds.Api;
import dev.postern.crds.Labels;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why an Agent exists. It is stored in the Agent's labels, annotations and parameters, and only this file knows
 * how. Agents outlive an upgrade, so the stored form must not change.
 */
public sealed interface AgentSource {
    static AgentSource of(Agent agent) {
        return of(agent.getMetadata(), agent.getSpec().parameters());
    }

    /** For a redelivery, which has the metadata of one Agent and the parameters of two. */
    static AgentSource of(ObjectMeta metadata, Map<String, String> parameters) {
        return Issue.read(metadata, parameters)
                .map(AgentSource.class::cast)
                .orElseGet(() -> metadata.getLabels().containsKey(Labels.SPAWNER) ? new Scheduled() : new Manual());
    }

    /** Makes a rerun or a redelivery count for the same issue as the earlier Agent. It changes no parameter. */
    static void inherit(Agent earlier, Agent repeat) {
        if (of(earlier) instanceof Issue issue) {
            issue.annotate(repeat);
        }
    }

    /** Stores this source on an Agent that has its spec, and its spawner's label if a spawner creates it. */
    default void writeTo(Agent agent) {}

    /** A person or a pipeline created the Agent. */
    record Manual() implements AgentSource {}

    /** A spawner's schedule created the Agent. The spawner's label alone says so. */
    record Scheduled() implements AgentSource {}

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
            @Nullable String followUp) implements AgentSource {
        private static final String ANNOTATION = Api.GROUP + "/issue";

        // Recipes name these parameters in their placeholders, except for the last.
        private static final String NUMBER = "issue_number";
        private static final String REPO = "repo";
        private static final String TITLE = "issue_title";
        private static final String BODY = "issue_body";
        private static final String URL = "issue_url";
        private static final String FOLLOW_UP = "follow_up";

        /** Stands in for a real issue when a recipe is checked. */
        public static final Issue SAMPLE = new Issue(1, "x", "x", "x", "x", null);

        /** The branch that the first round pushes, unless that name cannot be used. */
        public String defaultBranch() {
            return "agents/issue-" + number;
        }

        public Issue withFollowUp(String feedback) {
            return new Issue(number, repo, title, body, url, feedback);
        }

        @Override
        public void writeTo(Agent agent) {
            annotate(agent);
            Map<String, String> parameters = new HashMap<>(agent.getSpec().parameters());
            parameters.putAll(Map.of(NUMBER, Long.toString(number), REPO, repo, TITLE, title, BODY, body, URL, url));
            if (followUp != null) {
                parameters.put(FOLLOW_UP, followUp);
            }
            agent.setSpec(agent.getSpec().withParameters(parameters));
        }

        private void annotate(Agent agent) {
            agent.getMetadata().getAnnotations().put(ANNOTATION, Long.toString(number));
        }

        private static Optional<Issue> read(ObjectMeta metadata, Map<String, String> parameters) {
            return Optional.ofNullable(metadata.getAnnotations().get(ANNOTATION))
                    .filter(number -> number.matches("\\d{1,18}"))
                    .map(number -> new Issue(
                            Long.parseLong(number),
                            parameters.getOrDefault(REPO, ""),
                            parameters.getOrDefault(TITLE, ""),
                            parameters.getOrDefault(BODY, ""),
                            parameters.getOrDefault(URL, ""),
                            parameters.get(FOLLOW_UP)));
        }
    }
}

package dev.postern.crds.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class AgentSourceTest {
    private static final AgentSource.Issue ISSUE = new AgentSource.Issue(
            7, "acme/app", "Crash", "It crashes.", "https://forge.example/7", "Fix the test.", IssueContext.NONE);

    private static final String STORED_ISSUE = """
            metadata: { annotations: { agents.re-cinq.com/issue: "7" } }
            spec:
              stationRef: fix
              parameters:
                team: web
                issue_number: "7"
                repo: acme/app
                issue_title: Crash
                issue_body: It crashes.
                issue_url: https://forge.example/7
                follow_up: Fix the test.
            """;

    private static Agent agent(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, Agent.class);
    }

    private static Agent withMetadata(String metadata) {
        return agent("metadata: " + metadata + "\nspec: { stationRef: fix, parameters: { team: web } }");
    }

    @Test
    void readsTheReleasedForm() {
        assertThat(AgentSource.of(agent(STORED_ISSUE))).isEqualTo(ISSUE);
        assertThat(AgentSource.of(withMetadata("{ labels: { agents.re-cinq.com/spawner: nightly } }")))
                .isEqualTo(new AgentSource.Scheduled());
        assertThat(AgentSource.of(withMetadata("{}"))).isEqualTo(new AgentSource.Manual());
    }

    @Test
    void writesTheReleasedForm() {
        Agent written = withMetadata("{}");
        ISSUE.writeTo(written);

        assertThat(written.getMetadata()).isEqualTo(agent(STORED_ISSUE).getMetadata());
        assertThat(written.getSpec()).isEqualTo(agent(STORED_ISSUE).getSpec());
    }

    @Test
    void anAnnotationThatIsNotAnIssueNumberIsIgnored() {
        for (String value : new String[] {"", "7, closes 8", "-1", "9".repeat(30)}) {
            assertThat(AgentSource.of(withMetadata("{ annotations: { agents.re-cinq.com/issue: '" + value + "' } }")))
                    .isEqualTo(new AgentSource.Manual());
        }
    }

    @Test
    void aRepeatInheritsTheIssueAndKeepsItsOwnParameters() {
        Agent repeat = withMetadata("{}");
        AgentSource.inherit(agent(STORED_ISSUE), repeat);

        assertThat(AgentSource.of(repeat)).isEqualTo(new AgentSource.Issue(7, "", "", "", "", null, IssueContext.NONE));
        assertThat(repeat.getSpec().parameters()).containsOnlyKeys("team");
    }
}

package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import io.fabric8.kubernetes.api.model.Container;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests that undelivered work is kept, can be inspected, and can be redelivered. */
class KeptWorkIT {
    @Test
    void refusedWorkIsRedeliveredWithoutAnAgentOnceTheRecipeIsFixed() {
        Scenario scenario = Scenario.withScriptAgent(
                        "mkdir .github; echo x > .github/ci.yml; head -c 690000 /dev/urandom > big; git add -A; git commit -qm CI")
                .patchRecipe("delivery: { pullRequest: { titleTemplate: 'Fix {ticket}' } }")
                .withParameters(Map.of("ticket", "ENG-2"));
        AgentRun original = scenario.start();
        AgentStatus refused = original.awaitEnd();
        AgentRun.assertFailed(
                refused,
                "refused by policy (CI definitions): .github/ci.yml in commit "
                        + refused.delivery().undelivered().commit());
        AgentRun.assertFailed(scenario.redeliver().awaitEnd(), "CI definitions");
        scenario.repo.assertUntouched();

        Cluster.sh("kubectl patch agentdefinition " + scenario.name
                + " --type merge --patch '{\"spec\":{\"delivery\":{\"policy\":{\"allowPaths\":[\".github/\"]}}}}'");
        AgentRun again = scenario.redeliver();

        AgentRun.assertSucceeded(again.awaitEnd());
        JsonNode pull = assertThat(scenario.repo.pulls()).singleElement().actual();
        assertThat(List.of(
                        pull.path("title").asText(),
                        pull.at("/head/ref").asText(),
                        pull.at("/head/sha").asText()))
                .containsExactly(
                        "Fix ENG-2",
                        scenario.branch(),
                        refused.delivery().undelivered().commit());
        assertThat(again.pods().getFirst().getSpec().getContainers())
                .map(Container::getName)
                .containsExactly("courier");

        assertThat(original.secrets())
                .map(secret -> secret.getMetadata().getName())
                .contains(refused.delivery().undelivered().secret());
        Cluster.sh("kubectl delete agent " + scenario.name);
        await().atMost(Duration.ofMinutes(1)).until(() -> original.secrets().isEmpty());
    }

    @Test
    @Extended
    void aFailedAgentsCommitsAndEditsAreKeptAlsoFromAShallowClone() {
        Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; echo two > b.txt; exit 2")
                .patchRepo("depth: 1");
        AgentRun.assertFailed(scenario.runToEnd(), "exited with code 2");
        assertThat(Cluster.sh("kubectl describe agent " + scenario.name))
                .contains("files left uncommitted: 1; undelivered work was kept");
        scenario.repo.inFreshClone(
                "for i in 1 2 3; do echo $i > base$i; git add -A; git commit -qm Base; done; git push -q");

        AgentStatus status = scenario.redeliver().awaitEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.delivery().files()).isEqualTo(2);
        assertThat(scenario.repo.file(scenario.branch(), "b.txt")).isEqualTo("two");

        Scenario other = Scenario.withoutRepo();
        other.createRecipe();
        AgentRun.assertFailed(
                Scenario.withoutRepo()
                        .patchAgent("{ stationRef: %s, redeliver: %s }".formatted(other.name, scenario.name))
                        .createAgent()
                        .awaitEnd(),
                "was made with the recipe " + scenario.name);
    }

    @Test
    @Extended
    void otherBranchesAndStashesAreListedInStatusAndShownByThePlugin() {
        Scenario scenario = Scenario.withScriptAgent("""
                git checkout -qb idea; echo maybe > idea.txt; git add -A; git commit -qm Idea; git checkout -q -
                echo later >> README.md; git stash -q; echo two > b.txt
                """ + Scenario.COMMIT + "; echo three > c.txt")
                .patchRecipe("delivery: { commitChanges: true }");
        scenario.repo.inFreshClone("echo x > $'Men\\374.txt'; git add -A; git commit -qm Menu; git push -q");

        AgentStatus status = scenario.runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.delivery().files()).isEqualTo(3);
        assertThat(status.delivery().undelivered().others())
                .map(DeliveryStatus.OtherWork::name)
                .containsExactly("the branch idea", "the stash stash@{0}");
        assertThat(scenario.repo.pulls().getFirst().path("body").asText()).contains("the branch idea", "the stash");
        assertThat(Cluster.sh("kubectl agent diff " + scenario.name))
                .containsSubsequence("the branch idea", "+maybe", "the stash", "+later");
    }
}

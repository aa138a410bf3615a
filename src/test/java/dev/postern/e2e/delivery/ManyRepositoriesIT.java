package dev.postern.e2e.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Yaml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One recipe on a shared Station, for the repositories whose names start with its own and -web. */
class ManyRepositoriesIT {
    private final Scenario scenario = Scenario.withScriptAgent("""
            echo "$AGENT_NAME on $STATION_NAME" >> runs.txt; git add -A; git commit -qm Work
            [ "$TASK_ID" != fail ]
            """);

    private final String station = scenario.name + "-pool";

    @BeforeEach
    void createRecipeAndStation() {
        Cluster.create("Station", station, Yaml.parse("""
                { recipes: [%s], template: { spec: { containers: [{ name: agent }] } } }
                """.formatted(scenario.name)));
        scenario.patchRepo("allow: ['%s-web*']".formatted(scenario.repo.fullName()))
                .patchRecipe("{ stationRef: %s, delivery: { pullRequest: { base: HEAD } } }".formatted(station))
                .createRecipe();
    }

    private GiteaRepo createRepo(String suffix, String defaultBranch) {
        GiteaRepo.api(
                "POST",
                "user/repos",
                Map.of(
                        "name",
                        scenario.name + suffix,
                        "private",
                        true,
                        "auto_init",
                        true,
                        "default_branch",
                        defaultBranch));
        return new GiteaRepo(scenario.repo.fullName() + suffix);
    }

    private AgentRun plugin(String suffix, String arguments) {
        Cluster.sh("kubectl agent %s --name %s-%s".formatted(arguments, scenario.name, suffix));
        return new AgentRun(scenario.name + "-" + suffix);
    }

    private AgentRun run(String suffix, GiteaRepo repo, String flags) {
        return plugin(suffix, "run %s --repo %s %s".formatted(scenario.name, repo.fullName(), flags));
    }

    @Test
    @Extended
    void keptWorkAndALaterRunStayWithTheRepositoryAndItsDefaultBranch() {
        GiteaRepo shop = createRepo("-web-shop", "trunk");
        AgentRun first = run("1", shop, "--task-id fail");
        assertThat(first.awaitEnd().station()).isEqualTo(station);
        assertThat(first.awaitRecord().summary().repo()).isEqualTo(shop.fullName());
        Cluster.sh("kubectl delete agent %s-1".formatted(scenario.name));

        assertThat(Cluster.sh("kubectl agent diff %s-1".formatted(scenario.name)))
                .contains("-1 on " + station);
        AgentRun.assertSucceeded(
                plugin("2", "redeliver %s-1".formatted(scenario.name)).awaitEnd());
        AgentRun.assertSucceeded(
                plugin("3", "continue %s-2 More".formatted(scenario.name)).awaitEnd());

        assertThat(shop.pulls()).map(pull -> pull.at("/base/ref").asText()).containsExactly("trunk");
        assertThat(shop.file(scenario.branch() + "-1", "runs.txt")).hasLineCount(2);
        scenario.repo.assertUntouched();
    }

    @Test
    @Extended
    void aRunCanBeRetriedAndContinuedAfterItsOwnStationWasDeleted() {
        String own = scenario.name + "-own";
        Cluster.create("Station", own, Yaml.parse("""
                { agentDefRef: %s, template: { spec: { containers: [{ name: agent }] } } }
                """.formatted(scenario.name)));
        assertThat(plugin("1", "run " + own).awaitEnd().station()).isEqualTo(own);
        Cluster.sh("kubectl delete station " + own);

        List<AgentRun> later = List.of(
                plugin("2", "retry %s-1".formatted(scenario.name)),
                plugin("3", "continue %s-1 More".formatted(scenario.name)));

        assertThat(later).map(AgentRun::awaitEnd).allSatisfy(status -> {
            AgentRun.assertSucceeded(status);
            assertThat(status.station()).isEqualTo(station);
        });
    }

    @Test
    void aRepositoryOutsideAllowIsReachedNeitherByItsNameNorByAFormerOne() {
        GiteaRepo former = createRepo("-web-old", "main");
        former.repoApi("PATCH", "", Map.of("name", scenario.name + "-secret"));
        GiteaRepo secret = new GiteaRepo(scenario.repo.fullName() + "-secret");

        Cluster.create(
                "Agent",
                scenario.name + "-named",
                Yaml.parse("{ stationRef: %s, repo: %s }".formatted(scenario.name, secret.fullName())));
        AgentStatus named = new AgentRun(scenario.name + "-named").awaitEnd();
        AgentStatus moved = run("moved", former, "").awaitEnd();

        AgentRun.assertFailed(named, "does not allow " + secret.fullName());
        assertThat(named.jobName()).isNull();
        AgentRun.assertFailed(moved, "has moved to", secret.fullName());
        secret.assertUntouched();
    }

    @Test
    @Extended
    void aRepositoryThatWasRenamedWithinAllowGetsItsPullRequest() {
        GiteaRepo former = createRepo("-web-old", "develop");
        former.repoApi("PATCH", "", Map.of("name", scenario.name + "-web-new"));

        AgentStatus status = run("1", former, "").awaitEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.prUrl()).contains(scenario.name + "-web-new/pulls/");
    }
}

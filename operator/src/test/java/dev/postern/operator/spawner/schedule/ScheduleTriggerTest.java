package dev.postern.operator.spawner.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentSource;
import dev.postern.operator.reconcile.Health;
import dev.postern.operator.spawner.InMemorySpawnerStore;
import dev.postern.operator.spawner.TriggerContext;
import dev.postern.operator.spawner.TriggerResult;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTriggerTest {
    private static final String EVERY_TEN_MINUTES = "schedule: '*/10 * * * *'\n";

    private final InMemorySpawnerStore store = new InMemorySpawnerStore(EVERY_TEN_MINUTES);

    private TriggerResult reconcileAt(String time) {
        Clock clock = Clock.fixed(Instant.parse("2026-01-01T" + time + "Z"), ZoneOffset.UTC);
        return new ScheduleTrigger(new TriggerContext(null, null, clock, null, null)).reconcile(store);
    }

    private List<String> agentNames() {
        return store.agents.stream().map(agent -> agent.getMetadata().getName()).toList();
    }

    @Test
    void eachTimeStartsOneAgentAndAfterAnOutageOnlyTheLatestDoes() {
        assertThat(reconcileAt("00:09:30")).isEqualTo(TriggerResult.healthy(Duration.ofSeconds(30)));
        assertThat(reconcileAt("00:10:00")).isEqualTo(TriggerResult.healthy(Duration.ofMinutes(10)));
        assertThat(agentNames()).containsExactly("worker-29453770");

        store.agents.clear();
        reconcileAt("00:19:59");
        reconcileAt("02:05:00");
        assertThat(agentNames()).containsExactly("worker-29453880");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void forbidSkipsATimeAndDoesNotCatchUp(boolean cacheIsBehind) {
        store.cacheIsBehind = cacheIsBehind;
        store.setSpec(EVERY_TEN_MINUTES + "concurrencyPolicy: Forbid");
        reconcileAt("00:10:00");
        reconcileAt("00:20:00");
        store.endRunningAgents(null, null);
        reconcileAt("00:25:00");
        reconcileAt("00:30:00");

        assertThat(agentNames()).containsExactly("worker-29453770", "worker-29453790");
    }

    @Test
    void forbidWaitsForAnOlderScheduledRunButNotForAnIssuesRun() {
        store.setSpec(EVERY_TEN_MINUTES + "concurrencyPolicy: Forbid");
        store.create(store.newAgent("worker-issue-1", AgentSource.Issue.SAMPLE));
        reconcileAt("00:10:00");
        reconcileAt("00:20:00");
        reconcileAt("00:30:00");

        assertThat(agentNames()).containsExactly("worker-issue-1", "worker-29453770");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "* * * *", "61 * * * *", "0 0 * * * *", "0 0 30 2 *"})
    void anInvalidScheduleIsAPermanentFailure(String schedule) {
        store.setSpec("schedule: '" + schedule + "'");

        assertThat(reconcileAt("00:00:00").health())
                .isInstanceOfSatisfying(
                        Health.Permanent.class,
                        failure -> assertThat(failure.message()).startsWith("the schedule"));
    }
}

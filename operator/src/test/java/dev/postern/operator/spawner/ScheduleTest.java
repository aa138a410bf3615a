package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.planner.problem.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private final InMemorySpawnerStore desk = new InMemorySpawnerStore("schedule: x");

    private Duration at(String time) throws Refusal {
        return Schedule.parse("*/10 * * * *").run(desk, Instant.parse("2026-01-01T" + time + "Z"));
    }

    private List<String> names() {
        return desk.agents.stream().map(agent -> agent.getMetadata().getName()).toList();
    }

    @Test
    void eachSlotGivesOneAgentAndAnOutageOnlyTheLatest() throws Refusal {
        assertThat(at("00:09:30")).isEqualTo(Duration.ofSeconds(30));
        assertThat(at("00:10:00")).isEqualTo(Duration.ofMinutes(10));
        assertThat(names()).containsExactly("worker-29453770");

        desk.agents.clear();
        at("00:19:59");
        at("02:05:00");
        assertThat(names()).containsExactly("worker-29453880");
    }

    @Test
    void forbidSkipsASlotForGood() throws Refusal {
        desk.respec("schedule: x\nconcurrencyPolicy: Forbid");
        at("00:10:00");
        at("00:20:00");
        desk.end(null, null);
        at("00:25:00");
        at("00:30:00");

        assertThat(names()).containsExactly("worker-29453770", "worker-29453790");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "* * * *", "61 * * * *", "0 0 * * * *", "0 0 30 2 *"})
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> Schedule.parse(line).run(desk, Instant.EPOCH))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("the schedule");
    }
}

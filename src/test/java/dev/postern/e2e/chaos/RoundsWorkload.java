package dev.postern.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.e2e.fixtures.Scenario;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Agents whose first round fails its check. */
final class RoundsWorkload extends Workload {
    private final Scenario scenario = Scenario.withScriptAgent("if [ $AGENT_ROUND = 1 ]; then " + trackedCommit()
                    + "; else touch mended; git add -A; git commit -qm Mend; fi")
            .withCheck("test -f mended")
            .patchRecipe("maxRounds: 2");

    private int created;

    RoundsWorkload(FaultyForge forge, int runs) throws IOException {
        install(forge).createRecipeAndStation();
        add(runs);
    }

    void add(int runs) {
        IntStream.range(0, runs).forEach(_ -> scenario.createAgent("%03d".formatted(created++)));
    }

    @Override
    Scenario scenario() {
        return scenario;
    }

    @Override
    boolean advance(List<Agent> agents) {
        return agents.size() == created && allEnded(agents);
    }

    @Override
    void verifyResult(List<Agent> agents) {
        assertThat(
                        scenario.repo.inFreshClone(
                                "for branch in $(git for-each-ref --format '%(refname)' refs/remotes/origin/agent); do git cat-file -e $branch:mended || echo $branch; done"))
                .as("branches that were pushed without passing the check")
                .isEmpty();
    }
}

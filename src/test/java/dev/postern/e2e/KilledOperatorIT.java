package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.kit.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class KilledOperatorIT {
    @Test
    void anOperatorKilledBetweenTwoLabelsStillGivesOneRun() {
        CompletableFuture<String> killed = new CompletableFuture<>();
        AtomicBoolean spent = new AtomicBoolean();
        try (Server api = new Server(Cluster.ADDRESS, 0, call -> {
            if (call.method().equals("DELETE") && !spent.getAndSet(true)) {
                killed.complete(
                        Cluster.sh("kubectl delete pod --selector app.kubernetes.io/name=postern --grace-period 1"));
                throw new IOException("no one is waiting for the answer");
            }
            return GiteaRepo.forward(call);
        })) {
            Scenario scenario = Scenario.exec(Scenario.COMMIT)
                    .recipe("delivery: { pullRequest: { apiUrl: '%s/api/v1' } }".formatted(api.url()));
            Worker worker = Worker.on(scenario, "{}");
            int issue = worker.ready("text");
            await().atMost(Duration.ofMinutes(1)).until(killed::isDone);

            Run.assertSucceeded(worker.awaitRun(1).awaitEnd());

            worker.awaitLabels(issue);
            assertThat(worker.agents()).hasSize(1);
            assertThat(scenario.repo.pulls()).hasSize(1);
            assertThat(worker.comments(issue)).isEmpty();
            worker.delete();
        }
    }
}

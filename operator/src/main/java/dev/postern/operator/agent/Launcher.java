package dev.postern.operator.agent;

import dev.postern.operator.render.Manifests;
import dev.postern.operator.render.Names;
import dev.postern.operator.render.PodSettings;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Creates a run's plan and Job. Both names are fixed, so doing it twice starts one run. */
public record Launcher(KubernetesClient client) {
    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final Set<Integer> INVALID = Set.of(400, 413, 422);

    sealed interface Result {}

    record Launched(Job job) implements Result {}

    record Stopped(Verdict verdict) implements Result {}

    Result launch(Run run, PodSettings settings) {
        try {
            Manifests manifests = Manifests.render(run, settings);
            create(manifests.plan());
            return create(manifests.job())
                    .or(() ->
                            Optional.ofNullable(client.resource(manifests.job()).get()))
                    .filter(job -> job.hasOwnerReferenceFor(run.agent()))
                    .<Result>map(Launched::new)
                    .orElseGet(() -> new Stopped(new Verdict.Waiting(
                            "JobNameTaken",
                            "the Job " + Names.job(run.agent()) + " belongs to something else",
                            RETRY)));
        } catch (Refusal refusal) {
            return new Stopped(Verdict.Ended.failed(refusal.reason(), refusal.explanation()));
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null) {
                throw e;
            }
            String message = "the cluster refused the run: " + e.getStatus().getMessage();
            return new Stopped(
                    INVALID.contains(e.getCode())
                            ? Verdict.Ended.failed("InvalidJob", message)
                            : new Verdict.Waiting("JobNotCreated", message, RETRY));
        }
    }

    /** Empty if one of that name exists. */
    public <T extends HasMetadata> Optional<T> create(T resource) {
        try {
            return Optional.of(client.resource(resource).create());
        } catch (KubernetesClientException e) {
            if (e.getStatus() != null && "AlreadyExists".equals(e.getStatus().getReason())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}

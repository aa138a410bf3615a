package dev.postern.planner.pod;

import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.planner.container.ArchiveTokens;
import dev.postern.planner.container.PlanFile;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.run.ResolvedDelivery;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.RunIdentity;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The two objects that start a run. */
public record RunManifests(Secret plan, Job job) {

    /** An eviction loses a run that has been paid for, and an injected proxy would never exit. A Station may override these. */
    private static final Map<String, String> POD_ANNOTATIONS = Map.of(
            "cluster-autoscaler.kubernetes.io/safe-to-evict", "false",
            "karpenter.sh/do-not-disrupt", "true",
            "linkerd.io/inject", "disabled",
            "kubectl.kubernetes.io/default-container", RunContainers.AGENT);

    private static final Map<String, String> POD_LABELS = Map.of("sidecar.istio.io/inject", "false");

    /** The run must have passed validation. */
    public static RunManifests of(ResolvedRun run) {
        Map<RunContainer, List<PlanFile>> planFiles = new LinkedHashMap<>();
        RunContainers.all().stream()
                .filter(container -> container.isPartOf(run))
                .forEach(container -> planFiles.put(
                        container,
                        Stream.concat(
                                        container.planFiles(run).stream(),
                                        ArchiveTokens.planFile(container, run).stream())
                                .toList()));
        Secret plan = secret(run.identity(), planFiles.values());
        PodSpec pod = new PodRenderer(run, planFiles, plan.getMetadata().getName()).render();
        return new RunManifests(plan, job(run, pod));
    }

    private static Secret secret(RunIdentity run, Collection<List<PlanFile>> planFiles) {
        Map<String, String> files = new TreeMap<>();
        planFiles.stream().flatMap(List::stream).forEach(file -> files.put(file.key(), file.content()));
        // The name is a hash of the content, so a retry never has to read an existing Secret to compare it.
        String name =
                ObjectNames.PLAN_PREFIX + ObjectNames.hash(run.uid() + files).substring(0, 20);
        return new SecretBuilder()
                .withMetadata(metadata(run, name))
                .withImmutable(true)
                .withStringData(files)
                .build();
    }

    private static Job job(ResolvedRun run, PodSpec pod) {
        ObjectMeta metadata =
                metadata(run.identity(), ObjectNames.job(run.identity().name()));
        ObjectMeta ofStation = run.recipe().station().podMetadata();
        ObjectMeta podMetadata = new ObjectMetaBuilder()
                .addToLabels(POD_LABELS)
                .addToLabels(ofStation.getLabels())
                .addToLabels(metadata.getLabels())
                .addToAnnotations(new TreeMap<>(POD_ANNOTATIONS))
                .addToAnnotations(ofStation.getAnnotations())
                .addToAnnotations(metadata.getAnnotations())
                .build();
        // Kueue reads the queue and the priority from the Job.
        ofStation.getLabels().forEach((name, value) -> {
            if (name.startsWith("kueue.x-k8s.io/")) {
                metadata.getLabels().put(name, value);
            }
        });
        if (run.delivery() != null) {
            metadata.getAnnotations().put(Labels.DESTINATION_ANNOTATION, Json.write(destination(run.delivery())));
        }
        if (run.archive() != null) {
            metadata.getAnnotations().put(Labels.ARCHIVE_ANNOTATION, Json.write(RunTickets.of(run)));
        }
        return new JobBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withBackoffLimit(0)
                .withPodReplacementPolicy("Failed")
                .withTemplate(new PodTemplateSpec(podMetadata, pod))
                .endSpec()
                .build();
    }

    private static AgentStatus.Destination destination(ResolvedDelivery delivery) {
        return new AgentStatus.Destination(
                delivery.target().toStatus(),
                String.valueOf(delivery.remote().name()),
                delivery.branches().head(),
                delivery.branches().base());
    }

    private static ObjectMeta metadata(RunIdentity run, String name) {
        Map<String, String> names = new TreeMap<>(
                Map.of(Labels.AGENT, run.name(), Labels.STATION, run.station(), Labels.RECIPE, run.recipe()));
        ObjectMetaBuilder metadata = new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(run.namespace())
                .withAnnotations(names)
                .addToLabels(Labels.COMPONENT, Labels.COMPONENT_JOB);
        names.forEach((key, value) -> metadata.addToLabels(key, ObjectNames.shortened(value)));
        return metadata.addToOwnerReferences(run.agent()).build();
    }
}

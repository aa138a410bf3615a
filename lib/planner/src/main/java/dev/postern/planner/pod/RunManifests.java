package dev.postern.planner.pod;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentStatus;
import dev.postern.crds.Labels;
import dev.postern.planner.container.PlanFile;
import dev.postern.planner.container.RunContainer;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import dev.postern.planner.plan.ForgeTarget;
import dev.postern.planner.plan.RunPlans;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.validate.CredentialRoutes;
import dev.postern.planner.validate.StationRules;
import dev.postern.protocol.plan.CourierPlan;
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
import org.jspecify.annotations.Nullable;

/** The two objects that start a run. */
public record RunManifests(Secret plan, Job job) {

    /** An evicted run is paid for and lost, and an injected proxy would never exit. A Station may overrule these. */
    private static final Map<String, String> POD_ANNOTATIONS = Map.of(
            "cluster-autoscaler.kubernetes.io/safe-to-evict", "false",
            "karpenter.sh/do-not-disrupt", "true",
            "linkerd.io/inject", "disabled",
            "kubectl.kubernetes.io/default-container", RunContainers.AGENT);

    private static final Map<String, String> POD_LABELS = Map.of("sidecar.istio.io/inject", "false");

    public static RunManifests render(RunRequest run, PodSettings settings) throws Refusal {
        ResolvedRun resolved = ResolvedRun.of(run, settings);
        StationRules.check(resolved.station());
        resolved.checkModelIsAllowed();
        RunPlans plans = RunPlans.of(resolved);
        CredentialRoutes.check(resolved, plans);
        Placeholders.checkFilled(run);
        Map<RunContainer, List<PlanFile>> planFiles = new LinkedHashMap<>();
        RunContainers.all().stream()
                .filter(container -> container.isPartOf(plans))
                .forEach(container -> planFiles.put(container, container.planFiles(plans)));
        Secret plan = secret(run, planFiles.values());
        PodSpec pod = new RunPod(plans, planFiles, plan.getMetadata().getName()).render();
        return new RunManifests(plan, job(run, plans.courier(), PodScheduling.of(pod)));
    }

    /** The part of {@link #render} that judges the Agent's model, for a client that is about to create the Agent. */
    public static void checkModel(RunRequest run, PodSettings settings) throws Refusal {
        ResolvedRun.of(run, settings).checkModelIsAllowed();
    }

    private static Secret secret(RunRequest run, Collection<List<PlanFile>> planFiles) {
        Map<String, String> files = new TreeMap<>();
        planFiles.stream().flatMap(List::stream).forEach(file -> files.put(file.key(), file.content()));
        // Named by its content, so a second attempt finds the same Secret or makes another, and never reads one.
        String name = ObjectNames.PLAN_PREFIX
                + ObjectNames.hash(run.agent().getMetadata().getUid() + files).substring(0, 20);
        return new SecretBuilder()
                .withMetadata(metadata(run, name))
                .withImmutable(true)
                .withStringData(files)
                .build();
    }

    private static Job job(RunRequest run, @Nullable CourierPlan courier, PodSpec pod) {
        ObjectMeta metadata = metadata(run, ObjectNames.job(run.agent()));
        ObjectMeta stations = requireNonNullElse(run.station().template().getMetadata(), new ObjectMeta());
        ObjectMeta podMetadata = new ObjectMetaBuilder()
                .addToLabels(POD_LABELS)
                .addToLabels(stations.getLabels())
                .addToLabels(metadata.getLabels())
                .addToAnnotations(new TreeMap<>(POD_ANNOTATIONS))
                .addToAnnotations(stations.getAnnotations())
                .addToAnnotations(metadata.getAnnotations())
                .build();
        if (courier != null) {
            metadata.getAnnotations()
                    .put(
                            Labels.DESTINATION_ANNOTATION,
                            Json.write(new AgentStatus.Destination(
                                    ForgeTarget.of(courier).toStatus(),
                                    String.valueOf(courier.remote().name()),
                                    courier.branches().head(),
                                    courier.branches().base())));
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

    private static ObjectMeta metadata(RunRequest run, String name) {
        Agent agent = run.agent();
        Map<String, String> names = new TreeMap<>(Map.of(
                Labels.AGENT,
                run.name(),
                Labels.STATION,
                run.stationName(),
                Labels.RECIPE,
                run.station().agentDefRef()));
        ObjectMetaBuilder metadata = new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(agent.getMetadata().getNamespace())
                .withAnnotations(names)
                .addToLabels(Labels.COMPONENT, Labels.COMPONENT_JOB);
        names.forEach((key, value) -> metadata.addToLabels(key, ObjectNames.shortened(value)));
        return metadata.addToOwnerReferences(OwnerReferences.controlledBy(agent))
                .build();
    }
}

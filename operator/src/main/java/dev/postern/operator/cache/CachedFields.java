package dev.postern.operator.cache;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Api;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntryBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cuts objects down to the fields that the caches keep. Code that reads another field of a cached object must add it here. */
public final class CachedFields {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private CachedFields() {}

    /** Of an Agent that has ended, it keeps only the stationRef and an outline of the status. */
    public static Agent agent(Agent whole) {
        ObjectMeta metadata = identity(whole);
        metadata.setGeneration(whole.getMetadata().getGeneration());
        metadata.setLabels(whole.getMetadata().getLabels());
        metadata.setAnnotations(only(whole.getMetadata().getAnnotations(), key -> !key.equals(LAST_APPLIED)));
        metadata.setManagedFields(Stream.concat(
                        creator(whole.getMetadata()).filter(_ -> !whole.hasEnded()).stream(),
                        whole.getMetadata().getManagedFields().stream()
                                .map(ManagedFieldsEntry::getManager)
                                .filter(GitOpsOwnership::isManager))
                .distinct()
                .map(manager ->
                        new ManagedFieldsEntryBuilder().withManager(manager).build())
                .toList());
        Agent pruned = new Agent();
        pruned.setMetadata(metadata);
        pruned.setSpec(whole.hasEnded() ? AgentSpec.of(whole.getSpec().stationRef()) : whole.getSpec());
        pruned.setStatus(whole.hasEnded() ? whole.getStatus().outline() : whole.getStatus());
        whole.fault().ifPresent(pruned::markFaulty);
        return pruned;
    }

    /** Returns the tool that created an object, as it names itself. The API server lists that one first. */
    public static Optional<String> creator(ObjectMeta metadata) {
        return metadata.getManagedFields().stream()
                .filter(entry -> entry.getSubresource() == null)
                .flatMap(entry -> Stream.ofNullable(entry.getManager()))
                .findFirst();
    }

    public static Job job(Job whole) {
        JobStatus status = requireNonNullElse(whole.getStatus(), new JobStatus());
        Job pruned = new Job();
        pruned.setMetadata(ofRun(whole));
        pruned.setStatus(new JobStatusBuilder()
                .withFailed(status.getFailed())
                .withSucceeded(status.getSucceeded())
                .withConditions(status.getConditions().stream()
                        .filter(condition -> "Suspended".equals(condition.getType()))
                        .toList())
                .build());
        return pruned;
    }

    public static Pod pod(Pod whole) {
        PodSpec spec = whole.getSpec();
        PodStatus status = requireNonNullElse(whole.getStatus(), new PodStatus());
        return new PodBuilder()
                .withMetadata(ofRun(whole))
                .withNewSpec()
                .withNodeName(spec.getNodeName())
                .withSchedulingGates(spec.getSchedulingGates())
                .withActiveDeadlineSeconds(spec.getActiveDeadlineSeconds())
                .withInitContainers(names(spec.getInitContainers()))
                .withContainers(names(spec.getContainers()))
                .endSpec()
                .withNewStatus()
                .withPhase(status.getPhase())
                .withReason(status.getReason())
                .withMessage(status.getMessage())
                .withStartTime(status.getStartTime())
                .withConditions(status.getConditions().stream()
                        .filter(condition ->
                                Set.of("DisruptionTarget", "PodScheduled").contains(condition.getType()))
                        .toList())
                .withInitContainerStatuses(states(status.getInitContainerStatuses()))
                .withContainerStatuses(states(status.getContainerStatuses()))
                .endStatus()
                .build();
    }

    public static Event event(Event whole) {
        Event pruned = new Event();
        pruned.setMetadata(identity(whole));
        pruned.setInvolvedObject(whole.getInvolvedObject());
        pruned.setMessage(whole.getMessage());
        return pruned;
    }

    private static List<Container> names(List<Container> containers) {
        return containers.stream()
                .map(container -> new ContainerBuilder()
                        .withName(container.getName())
                        .withRestartPolicy(container.getRestartPolicy())
                        .withResources(memoryLimit(container))
                        .build())
                .toList();
    }

    private static @Nullable ResourceRequirements memoryLimit(Container container) {
        return Optional.ofNullable(container.getResources())
                .map(resources -> resources.getLimits().get("memory"))
                .map(limit -> new ResourceRequirementsBuilder()
                        .addToLimits("memory", limit)
                        .build())
                .orElse(null);
    }

    private static List<ContainerStatus> states(List<ContainerStatus> containers) {
        return containers.stream()
                .map(container -> new ContainerStatusBuilder()
                        .withName(container.getName())
                        .withImage(container.getImage())
                        .withState(container.getState())
                        .build())
                .toList();
    }

    private static ObjectMeta ofRun(HasMetadata whole) {
        ObjectMeta metadata = identity(whole);
        metadata.setAnnotations(only(whole.getMetadata().getAnnotations(), key -> key.startsWith(Api.GROUP + "/")));
        return metadata;
    }

    private static ObjectMeta identity(HasMetadata whole) {
        ObjectMeta from = whole.getMetadata();
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(from.getName());
        metadata.setNamespace(from.getNamespace().intern());
        metadata.setUid(from.getUid());
        metadata.setResourceVersion(from.getResourceVersion());
        metadata.setCreationTimestamp(from.getCreationTimestamp());
        metadata.setDeletionTimestamp(from.getDeletionTimestamp());
        metadata.setOwnerReferences(from.getOwnerReferences());
        return metadata;
    }

    private static Map<String, String> only(Map<String, String> all, Predicate<String> wanted) {
        return all.entrySet().stream()
                .filter(entry -> wanted.test(entry.getKey()))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}

package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.postern.planner.container.RunContainers;
import dev.postern.planner.run.StationVolumes;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains how a container or its pod ended, and names the setting to raise if a limit caused that. */
final class ContainerExit {
    private static final Pattern FULL_VOLUME = Pattern.compile("EmptyDir volume \"([^\"]+)\" exceeds");

    private ContainerExit() {}

    static boolean outOfMemory(ContainerStateTerminated end) {
        return "OOMKilled".equals(end.getReason());
    }

    static String describe(PodState pod, String container, ContainerStateTerminated end, Supplier<String> lastLine) {
        if (outOfMemory(end)) {
            return "the container " + container + " ran out of memory (OOMKilled)"
                    + pod.memoryLimit(container)
                            .map(limit -> " at its limit of " + limit)
                            .orElse("")
                    + "; raise limits.memory in " + limitSetting(container);
        }
        String detail =
                "StartError".equals(end.getReason()) ? requireNonNullElse(end.getMessage(), "") : lastLine.get();
        return "the container " + container + " ended with exit code " + end.getExitCode()
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    static String describeDisruption(String cause) {
        return "the pod was stopped: " + cause.strip().replaceFirst("\\.$", "") + diskAdvice(cause);
    }

    /** The limits on the pod and on Postern's volumes all follow from the agent's. */
    private static String diskAdvice(String cause) {
        Matcher volume = FULL_VOLUME.matcher(cause);
        boolean isVolume = volume.find();
        if (isVolume && !StationVolumes.isReserved(volume.group(1))) {
            return "; raise the sizeLimit of that volume in the Station's template";
        }
        if (isVolume || cause.contains("ephemeral local storage") || cause.contains("local ephemeral storage")) {
            return "; raise limits.ephemeral-storage in " + limitSetting(RunContainers.AGENT);
        }
        return cause.contains("low on resource: ephemeral-storage")
                ? "; to get a node with more room, raise requests.ephemeral-storage in "
                        + limitSetting(RunContainers.AGENT)
                : "";
    }

    private static String limitSetting(String container) {
        return switch (container) {
            case RunContainers.AGENT ->
                "the Station's container agent, or in the chart's run.resources.agent if the Station sets none";
            case RunContainers.VERIFIER -> "the recipe's verify.resources";
            default ->
                RunContainers.named(container).isPresent()
                        ? "the chart's run.resources." + container
                        : "the Station's template";
        };
    }
}

package dev.postern.client;

import dev.postern.crds.StationSpec;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The chart's values, as far as the operator needs them.
 *
 * @param namespace the operator's own, which holds its lease
 * @param watched none for all namespaces
 * @param outputBytes the most that {@code status.output} holds
 * @param defaultStation null if it is off
 * @param networkPolicy null unless the operator must put it into each namespace, which the chart cannot do for all
 */
public record OperatorConfig(
        String namespace,
        String release,
        List<String> watched,
        int outputBytes,
        PodSettings pods,
        @Nullable StationSpec defaultStation,
        Retention history,
        @Nullable NetworkPolicySpec networkPolicy) {

    /** @param failedMinutes also for a run that holds kept work */
    public record Retention(boolean enabled, int succeededMinutes, int failedMinutes) {}

    /** The chart's ConfigMap holds it under this key. */
    public static final String FILE = "config.yaml";

    public static OperatorConfig parse(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, OperatorConfig.class);
    }
}

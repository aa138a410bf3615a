package dev.postern.client;

import dev.postern.crds.station.StationSpec;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's settings, which the chart writes to a ConfigMap.
 *
 * @param namespace the namespace of the operator and of its lease
 * @param watched the namespaces to watch; empty for all namespaces
 * @param outputBytes the maximum size of {@code status.output}
 * @param defaultStation null if the default Station is disabled
 * @param webhooks whether the replicas receive the deliveries of forges
 * @param archive null if the installation has none
 * @param rateLimits null if runs do not wait for them
 * @param networkPolicy the policy that the operator creates in each namespace when it watches all of them; otherwise null, because the chart creates it
 */
public record OperatorConfig(
        String namespace,
        String release,
        List<String> watched,
        int outputBytes,
        PodSettings pods,
        @Nullable StationSpec defaultStation,
        Retention history,
        boolean webhooks,
        @Nullable Archive archive,
        @Nullable RateLimits rateLimits,
        @Nullable NetworkPolicySpec networkPolicy) {

    /** @param failedMinutes also applies to a successful run that has kept work */
    public record Retention(boolean enabled, int succeededMinutes, int failedMinutes) {}

    /**
     * @param service in the operator's namespace
     * @param tokenFile holds the token by which the archive knows the operator
     * @param waitMinutes for how long after a run's end history waits for its record
     */
    public record Archive(String service, String tokenFile, int waitMinutes) {}

    /** What the runs that share one credential for GitHub may do together. A write is a request that creates content. */
    public record RateLimits(int writesPerMinute, int writesPerHour, int runsPerHour) {}

    /** The key of the settings in the ConfigMap. */
    public static final String FILE = "config.yaml";

    public static OperatorConfig parse(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, OperatorConfig.class);
    }
}

package dev.postern.planner.run;

import dev.postern.common.net.NetworkSettings;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelPrice;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the chart says about every run pod.
 *
 * @param consoleUrl null unless the console has a public address
 */
public record PodSettings(
        String image,
        String imagePullPolicy,
        List<LocalObjectReference> imagePullSecrets,
        ContainerResources resources,
        NetworkSettings network,
        Egress egress,
        Costs costs,
        Placement placement,
        @Nullable String consoleUrl) {

    public Optional<String> pageOf(String namespace, String agent) {
        return Optional.ofNullable(consoleUrl).map(url -> url + "/runs/" + namespace + "/" + agent);
    }

    /**
     * What an agent can reach, unless its recipe says otherwise.
     *
     * @param groups the lists of hosts that a recipe can name; null without a cluster, where they are not known
     * @param privateCidrs the address ranges that look public but are not
     */
    public record Egress(
            List<String> allow,
            boolean unrestricted,
            @Nullable Map<String, List<String>> groups,
            List<String> privateCidrs) {}

    /**
     * @param maxCostUsd the budget of a run whose recipe sets none; null for no limit
     * @param prices by provider, in lower case, and then by model id
     */
    public record Costs(@Nullable Double maxCostUsd, Map<String, Map<String, ModelPrice>> prices) {
        public Map<String, ModelPrice> pricesOf(ModelApi api) {
            return new TreeMap<>(prices.getOrDefault(api.name().toLowerCase(Locale.ROOT), Map.of()));
        }
    }

    /**
     * @param architecture the only one that the images are built for; null if that is not known
     * @param platformChoosesUser whether to leave the uid and the gid unset, for a platform such as OpenShift
     */
    public record Placement(@Nullable String architecture, boolean platformChoosesUser) {}

    /** @param agent the defaults for each resource that the Station does not name */
    public record ContainerResources(
            ResourceRequirements init,
            ResourceRequirements agent,
            ResourceRequirements gateway,
            ResourceRequirements courier) {}
}

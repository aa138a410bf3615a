package dev.postern.operator;

import dev.postern.crds.StationSpec;
import dev.postern.operator.render.PodSettings;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The chart's values, as far as the operator needs them.
 *
 * @param outputBytes the most that {@code status.output} holds
 */
public record OperatorConfig(String namespace, int outputBytes, PodSettings pods, DefaultStation defaultStation) {
    public record DefaultStation(boolean enabled, int deadlineMinutes, PodTemplateSpec template) {
        public Optional<StationSpec> forRecipe(String name) {
            return enabled ? Optional.of(new StationSpec(name, template, deadlineMinutes)) : Optional.empty();
        }
    }

    static OperatorConfig read(Path file) throws IOException {
        return new KubernetesSerialization().unmarshal(Files.readString(file), OperatorConfig.class);
    }
}

package dev.postern.planner.container;

import dev.postern.common.text.Json;
import dev.postern.protocol.plan.PodPaths;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a run's plan Secret.
 *
 * @param key its name in the Secret
 * @param fileName its name in the container's plan folder; null for an entry that is passed in a variable
 */
public record PlanFile(String key, String content, @Nullable String fileName) {

    /** The container's main plan, which it finds at {@link PodPaths#plan}. */
    static PlanFile plan(RunContainer container, Object plan) {
        return at(PodPaths.POD.plan(), container.name() + ".json", Json.write(plan));
    }

    static PlanFile at(Path path, String key, String content) {
        return new PlanFile(key, content, String.valueOf(path.getFileName()));
    }
}

package dev.postern.planner.run;

import dev.postern.protocol.plan.InputPlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The files that the agent is given.
 *
 * @param contents by its key in the plan, the Base64 of each file that the Agent holds itself
 */
public record ResolvedInputs(InputPlan plan, Map<String, String> contents) {
    public List<String> configMaps() {
        return plan.files().stream()
                .flatMap(file -> Stream.ofNullable(file.configMap()))
                .distinct()
                .toList();
    }
}

package dev.postern.planner.plan;

import dev.postern.planner.run.SecretKey;
import dev.postern.planner.run.Variables;
import dev.postern.protocol.command.EnvironmentPlan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes the part of a plan that says which variables untrusted code gets. */
final class EnvironmentPlans {
    private EnvironmentPlans() {}

    static EnvironmentPlan of(Variables given, Map<String, String> ofRun, List<String> withheld) {
        Map<String, String> values = new TreeMap<>(given.values());
        values.putAll(ofRun);
        return new EnvironmentPlan(
                values,
                given.mapped(),
                given.station().stream()
                        .filter(variable -> SecretKey.of(variable).isPresent())
                        .map(Variables::nameOf)
                        .toList(),
                withheld);
    }
}

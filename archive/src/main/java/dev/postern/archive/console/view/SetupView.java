package dev.postern.archive.console.view;

import dev.postern.protocol.archive.ResourceSummary;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The configuration of a namespace. */
public record SetupView(
        String namespace,
        List<ResourceSummary> recipes,
        List<ResourceSummary> stations,
        List<ResourceSummary> spawners) {

    /** Each field of the summary, with how the page introduces its value. */
    private static final List<Map.Entry<String, String>> FACTS = List.of(
            Map.entry("model", "Model"),
            Map.entry("agentDefRef", "Recipe"),
            Map.entry("stationRef", "Runs on"),
            Map.entry("label", "Issues labelled"),
            Map.entry("schedule", "Schedule"),
            Map.entry("maxConcurrentRuns", "Runs at once"),
            Map.entry("deadlineMinutes", "Minutes for a run"));

    public long notReady() {
        return Stream.of(recipes, stations, spawners)
                .flatMap(List::stream)
                .filter(object -> !isReady(object))
                .count();
    }

    public static boolean isReady(ResourceSummary object) {
        return object.condition().equals("Ready");
    }

    public static List<ResourceSummary> problemsFirst(List<ResourceSummary> objects) {
        return objects.stream().sorted(Comparator.comparing(SetupView::isReady)).toList();
    }

    public static List<Map.Entry<String, String>> factsOf(ResourceSummary object) {
        return FACTS.stream()
                .map(fact -> Map.entry(
                        fact.getValue(),
                        Format.text(object.details().path(fact.getKey()).asText())))
                .filter(fact -> !fact.getValue().matches("0?"))
                .toList();
    }
}

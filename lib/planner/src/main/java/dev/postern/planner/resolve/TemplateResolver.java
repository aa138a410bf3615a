package dev.postern.planner.resolve;

import dev.postern.common.text.Text;
import dev.postern.protocol.plan.TextTemplate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Fills a template of {@code delivery} with an Agent's parameters, and finds the places for the agent's own texts. Only the
 * parameters are escaped. They may hold an outsider's text, while the template is the team's own.
 *
 * @param limit the most chars on each side of the summary
 */
record TemplateResolver(Map<String, String> parameters, UnaryOperator<String> escape, int limit) {
    private static final int MAX_TITLES = 10;

    TextTemplate withTitle(String template) {
        String[] parts = parameters.containsKey(Placeholders.TITLE)
                ? new String[] {template}
                : template.split("\\{" + Placeholders.TITLE + "}", MAX_TITLES + 1);
        List<String> literals = new ArrayList<>();
        int room = limit;
        for (String part : parts) {
            literals.add(room < 2 ? "" : Text.truncate(Placeholders.fill(part, parameters, escape, room), room));
            room -= literals.getLast().length();
        }
        return new TextTemplate(literals, Collections.nCopies(parts.length - 1, TextTemplate.Slot.TITLE));
    }

    TextTemplate withTitleAndSummary(String template) {
        return Stream.of(template.split("\\{summary}", 2))
                .map(this::withTitle)
                .reduce((before, after) -> before.join(TextTemplate.Slot.SUMMARY, after))
                .orElseThrow();
    }
}

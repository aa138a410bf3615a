package dev.postern.protocol.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * A recipe's template, with the Agent's parameters filled in. The places for the agent's own texts were found before
 * that, so a parameter's value cannot add one.
 *
 * @param literals the text before each slot, and the text after the last
 */
public record TextTemplate(List<String> literals, List<Slot> slots) {
    public enum Slot {
        TITLE,
        SUMMARY
    }

    public static TextTemplate of(String text) {
        return new TextTemplate(List.of(text), List.of());
    }

    public static TextTemplate of(Slot slot) {
        return new TextTemplate(List.of("", ""), List.of(slot));
    }

    public TextTemplate join(Slot between, TextTemplate after) {
        return new TextTemplate(
                Stream.concat(literals.stream(), after.literals.stream()).toList(),
                Stream.of(slots, List.of(between), after.slots)
                        .flatMap(List::stream)
                        .toList());
    }

    public String fill(String title, String summary) {
        StringBuilder text = new StringBuilder(literals.getFirst());
        for (int i = 0; i < slots.size(); i++) {
            text.append(slots.get(i) == Slot.TITLE ? title : summary).append(literals.get(i + 1));
        }
        return text.toString();
    }
}

package dev.postern.protocol.event;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Text;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * What the agent says to the people who gave it its task, apart from the pull request's description.
 *
 * @param question what it needs from a person, if it is blocked
 * @param answers by the number of the review thread
 */
public record AgentReply(String text, String question, Map<String, String> answers) {
    public static final AgentReply NONE = new AgentReply("", "", Map.of());

    /** The most threads that one run is given. */
    public static final int MAX_ANSWERS = 30;

    public AgentReply {
        text = requireNonNullElse(text, "");
        question = requireNonNullElse(question, "");
        answers = requireNonNullElse(answers, Map.of());
        answers.values().forEach(Objects::requireNonNull);
    }

    /** An agent that mends a check in a later round may not repeat what it has already said. */
    public AgentReply updatedBy(AgentReply later) {
        Map<String, String> all = new TreeMap<>(answers);
        all.putAll(later.answers);
        return new AgentReply(later.text.isBlank() ? text : later.text, later.question, all);
    }

    /** Applies the change to each text, and shortens it to {@code chars}, or an answer to a quarter of that. An answer whose key is no thread's number is dropped. */
    public AgentReply limitedTo(int chars, UnaryOperator<String> change) {
        Map<String, String> kept = new TreeMap<>();
        for (int thread = 1; thread <= MAX_ANSWERS; thread++) {
            String answer = answers.get(Integer.toString(thread));
            if (answer != null) {
                kept.put(Integer.toString(thread), Text.truncate(change.apply(answer), chars / 4));
            }
        }
        return new AgentReply(
                Text.truncate(change.apply(text), chars), Text.truncate(change.apply(question), chars), kept);
    }
}

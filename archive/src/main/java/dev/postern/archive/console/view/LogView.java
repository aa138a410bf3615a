package dev.postern.archive.console.view;

import dev.postern.agents.TranscriptEntry;
import dev.postern.agents.TranscriptReader;
import dev.postern.common.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a container's log, as a conversation.
 *
 * @param source where further pieces come from
 * @param isGrowing whether the container may still add to the log
 * @param skipped how many bytes before this piece the page does not show
 */
public record LogView(Address source, PartWindow window, boolean isGrowing, long skipped) {
    private static final int MAX_TEXT_CHARS = 20_000;
    private static final int MAX_PREVIEW_CHARS = 160;

    /** @param result of a tool call; null if this piece does not have it */
    public record Item(
            TranscriptEntry.Kind kind,
            String title,
            String text,
            @Nullable String result) {
        public String preview() {
            return Text.truncate(Text.singleLine(text), MAX_PREVIEW_CHARS);
        }
    }

    public List<Item> items() {
        List<TranscriptEntry> entries = new ArrayList<>();
        TranscriptReader reader = new TranscriptReader(entries::add);
        window.lines().forEach(reader::read);
        reader.flush();
        List<Item> items = new ArrayList<>();
        Deque<Integer> unanswered = new ArrayDeque<>();
        StringJoiner output = new StringJoiner("\n");
        for (TranscriptEntry entry : entries) {
            String text = Format.text(shortened(entry.text()));
            if (entry.kind() == TranscriptEntry.Kind.OUTPUT) {
                output.add(text);
                continue;
            }
            addOutput(output, items);
            output = new StringJoiner("\n");
            if (entry.kind() == TranscriptEntry.Kind.TOOL_RESULT && unanswered.size() == 1) {
                int call = unanswered.remove();
                items.set(
                        call,
                        new Item(
                                TranscriptEntry.Kind.TOOL_CALL,
                                items.get(call).title(),
                                items.get(call).text(),
                                text));
                continue;
            }
            // The results of calls that ran together can come in any order, so none of them is put under a call.
            switch (entry.kind()) {
                case TOOL_CALL -> unanswered.add(items.size());
                default -> unanswered.clear();
            }
            items.add(new Item(entry.kind(), Format.text(Text.truncate(entry.title(), 2000)), text, null));
        }
        addOutput(output, items);
        return items;
    }

    private static void addOutput(StringJoiner output, List<Item> items) {
        if (output.length() > 0) {
            items.add(new Item(TranscriptEntry.Kind.OUTPUT, "", output.toString(), null));
        }
    }

    private static String shortened(String text) {
        return text.length() <= MAX_TEXT_CHARS
                ? text
                : Text.truncate(text, MAX_TEXT_CHARS) + "\n["
                        + Format.count(text.length() - MAX_TEXT_CHARS, "more character") + "]";
    }

    public Address next() {
        return source.with("offset", window.end());
    }
}

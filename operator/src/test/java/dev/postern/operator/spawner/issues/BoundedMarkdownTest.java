package dev.postern.operator.spawner.issues;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.postern.forge.markdown.BoundedMarkdown;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BoundedMarkdownTest {
    static Stream<Arguments> refusesTextThatExceedsALimit() {
        return Stream.of(
                arguments("a".repeat(262_145), "262,144 characters"),
                arguments("![]() ".repeat(10_000), "262,144 characters"),
                arguments("a\n".repeat(20_001), "20,000 lines"),
                arguments(">".repeat(30_000) + "a\n".repeat(15_000), "50 levels of nesting"),
                arguments("a<!--".repeat(13_000), "less-than signs"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource
    void refusesTextThatExceedsALimit(String body, String limit) {
        assertThatThrownBy(() -> HiddenTextStripper.markdown(body, _ -> Optional.empty()))
                .isInstanceOf(BoundedMarkdown.TooLarge.class)
                .hasMessageContaining(limit);
    }

    @Test
    void acceptsALongPasteAndADeepList() {
        String paste = "```xml\n" + "<a><b/></a>\n".repeat(19_000) + "```";
        String list = IntStream.range(0, 20)
                .mapToObj(level -> "  ".repeat(level) + "- a")
                .collect(joining("\n"));

        assertThat(HiddenTextStripper.markdown(paste, _ -> Optional.empty())).isEqualTo(paste);
        assertThat(HiddenTextStripper.markdown(list, _ -> Optional.empty())).isEqualTo(list);
    }

    /** Emphasis and images have no limit on nesting, because neither the parser nor the stripper recurses into them. */
    @Test
    void readsDeepEmphasisAndImagesOnASmallStack() throws ExecutionException, InterruptedException {
        String stars = "*".repeat(100_000);
        FutureTask<List<String>> stripped = new FutureTask<>(() -> List.of(
                HiddenTextStripper.markdown(stars + "a<!-- hidden -->b" + stars, _ -> Optional.empty()),
                HiddenTextStripper.markdown(
                        "a" + "![".repeat(5_000) + "hidden" + "](x)".repeat(5_000), _ -> Optional.empty())));
        Thread.ofPlatform().stackSize(256 << 10).start(stripped);

        assertThat(stripped.get()).containsExactly(stars + "ab" + stars, "a[an image that was not fetched]");
    }
}

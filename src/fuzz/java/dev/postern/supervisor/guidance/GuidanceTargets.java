package dev.postern.supervisor.guidance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.fuzz.InputFile;
import java.io.IOException;

public final class GuidanceTargets {
    /** The times, the mode, the size and the id of an index entry. */
    private static final String ENTRY = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";

    private GuidanceTargets() {}

    @Fuzz({
        "DIRC\0\0\0\2\0\0\0\1" + ENTRY + "\0\1a\0",
        "DIRC\0\0\0\4\177\0\0\2" + ENTRY + "\0\3\0a/b\0" + ENTRY + "\0\3\1c\0"
    })
    public static void gitIndex(byte[] input) throws IOException {
        GitIndex.forEach(InputFile.with(input), _ -> {});
    }

    @Fuzz(
            value = {"See @a\\ b.md#c, (@d). `@e` ``f``\n\n    @g\n- @h\n> 1. ```sh\n@i\n```\n~~~\n"},
            maxBytes = ConfinedFolder.MAX_FILE_BYTES)
    public static void imports(String input) {
        Imports.find(input);
    }

    @Fuzz(
            value = "--- \nname: 'a''b'\ndescription: >-\n  \"c\\n\"\npaths :\n  - d\n# e\n---\nText",
            maxBytes = ConfinedFolder.MAX_FILE_BYTES)
    public static void markdownFile(String input) {
        assertThat(input).endsWith(MarkdownFile.parse(input).body());
    }
}

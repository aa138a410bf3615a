package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import dev.postern.git.ConflictMarkers;
import dev.postern.git.TreeDiff;
import dev.postern.git.WorkLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;

public final class PolicyTargets {
    private static final PathPatternList PATTERNS =
            new PathPatternList(List.of(".github/**", "*.pem", "**/a*b*[c-e]/x", "!docs/"));

    private PolicyTargets() {}

    @Fuzz(
            value = {".GitHub./a\\b.pem", "x/GIT~1 /abc/x", "ｄocs/.g\u200cit:a"},
            maxBytes = 64 << 10)
    public static void pathPatternList(String input) {
        PathPatternList.namesGitFolder(input);
        assertThat(PATTERNS.mayContain(input) || !PATTERNS.surelyContains(input))
                .isTrue();
    }

    @Fuzz({"\377\376a\0\n\0=\330\0\336", "\0a\0b"})
    public static void utf16(byte[] input) throws IOException {
        Charset encoding = Utf16.detect(input).orElse(null);
        if (encoding != null) {
            assertThat(Utf16.toUtf8(new ByteArrayInputStream(input), encoding).readAllBytes())
                    .isEqualTo(new String(input, encoding)
                            .replaceFirst("^\uFEFF", "")
                            .getBytes(UTF_8));
        }
    }

    /** The two halves of the input are the two versions of a file. */
    @Fuzz(value = "a\nb\r\nc\n\na\nx\r\nc\ny", maxBytes = 2 * WorkLimits.IN_MEMORY_BYTES)
    public static void changedLines(byte[] input) throws IOException {
        try (InMemoryRepository repository = new InMemoryRepository(new DfsRepositoryDescription());
                ObjectInserter inserter = repository.newObjectInserter();
                ObjectReader reader = inserter.newReader()) {
            int half = input.length / 2;
            TreeDiff.Entry before =
                    new TreeDiff.Entry(FileMode.TYPE_FILE, inserter.insert(Constants.OBJ_BLOB, input, 0, half));
            TreeDiff.Entry after = new TreeDiff.Entry(
                    FileMode.TYPE_FILE, inserter.insert(Constants.OBJ_BLOB, input, half, input.length - half));
            inserter.flush();
            ChangedLines lines = new ChangedLines(reader);
            assertThat(lines.count(before, after).added()).isBetween(0L, (long) input.length);
            lines.anyChanged(new TreeDiff.Difference("a", after, List.of(before)), _ -> false);
        }
    }

    @Fuzz(
            value = {"a\n<<<<<<< ours\nb\n||||||| base\n=======\nc\n>>>>>>> theirs\n>>>>>>> x\n", "<<< \n===\n>>> \n"},
            maxBytes = WorkLimits.IN_MEMORY_BYTES)
    public static void conflictMarkers(byte[] input) {
        ConflictMarkers.in(new String(input, ISO_8859_1));
    }
}

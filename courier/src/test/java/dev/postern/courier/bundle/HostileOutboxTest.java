package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.courier.CourierFixture;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.AgentResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectInserter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each bundle here is opened by a courier process with a pod's heap. The timeout only catches a hang. */
@Timeout(60)
class HostileOutboxTest extends CourierFixture {
    private static final byte[] HEADER = "# v2 git bundle\n\n".getBytes(UTF_8);

    private AgentResult result;
    private Path bundle;

    @BeforeEach
    void commitSomething() throws IOException {
        run.asProcess = true;
        run.init();
        run.agent(COMMIT);
        result = run.bundle();
        bundle = run.paths.bundle(result.work().commits().tip());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            not a regular file          | mv $B ../real; ln -s $PWD/../real $B
            not a regular file          | rm $B; mkfifo $B
            not a regular file          | rm $B; mkdir $B
            truncated                   | truncate -s -60 $B
            not valid                   | echo trailing >> $B
            no header                   | head -c 2M /dev/zero > $B
            exceeds the limit of 256 MiB | truncate -s 257M $B
            """)
    void refusesABadFile(String reason, String script) throws IOException {
        run.agent("B=" + bundle + "; " + script);

        assertFailedAndUntouched(run.courier(result), reason);
    }

    @Test
    void refusesATreeBomb() throws IOException {
        run.agent("""
                entry="100644 blob $(git rev-parse HEAD:a.txt)"
                for level in $(seq 12); do entry="040000 tree $(for i in $(seq 10); do printf '%s\\t%s\\n' "$entry" $i; done | git mktree)"; done
                git update-ref HEAD $(git commit-tree -p HEAD -m Bomb ${entry##* })""");

        assertFailedAndUntouched(run.deliver(), "the number of changed paths exceeds the limit of 100000");
    }

    @Test
    void refusesOneLargeFileUnderManyNames() throws IOException {
        run.agent("""
                blob=$(head -c 20M /dev/zero | git hash-object -w --stdin)
                git update-ref HEAD $(git commit-tree -p HEAD -m Bomb $(for i in $(seq 1000); do printf '100644 blob %s\\t%s\\n' $blob $i; done | git mktree))""");

        assertFailedAndUntouched(run.deliver(), "the size of the changed files exceeds the limit of 1024 MiB");
    }

    @Test
    void refusesACommitWhoseFileIsMissing() throws IOException {
        run.agent(
                "{ printf '# v2 git bundle\\n\\n'; git rev-parse HEAD HEAD^{tree} | git pack-objects -q --stdout; } > "
                        + bundle);

        assertFailedAndUntouched(run.courier(result), "the bundle is not valid", "Missing blob");
    }

    @Test
    void refusesTextWithTooManyCandidateMatchesForCredentials() throws IOException {
        run.agent(
                "head -c 20M /dev/zero | tr '\\0' - > dashes; seq 1000000 | sed 's/.*/-----BEGIN PRIVATE KEY-----/' > keys; commit");

        assertFailedAndUntouched(run.deliver(), "candidate matches for credential patterns exceeds the limit");
    }

    @Test
    void refusesTooManyObjects() throws IOException {
        assertFailedAndUntouched(
                deliverPack(100_001, new byte[0]), "the number of objects exceeds the limit of 100000");
    }

    @Test
    void refusesAFileThatInflatesPastItsLimit() throws IOException {
        assertFailedAndUntouched(
                deliverPack(1, object(Constants.OBJ_BLOB, 200 << 20, new byte[0], new byte[10])),
                "the size of a file exceeds the limit of 100 MiB");
    }

    @Test
    void refusesAnObjectThatIsLargerThanItSays() throws IOException {
        assertFailedAndUntouched(
                deliverPack(1, object(Constants.OBJ_BLOB, 10, new byte[0], new byte[1 << 20])),
                "does not match its header");
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1000, the result of a delta exceeds the limit of 8 MiB",
        "1000, 7, the inflated size of the bundle exceeds the limit of 1024 MiB"
    })
    void refusesADeltaBomb(int deltas, int mebibytes, String reason) throws IOException {
        byte[] base = new byte[1 << 16];
        ByteArrayOutputStream delta = new ByteArrayOutputStream();
        writeNumber(delta, base.length);
        writeNumber(delta, (long) mebibytes << 20);
        // Each of these bytes copies the whole base.
        IntStream.range(0, mebibytes * 16).forEach(_ -> delta.write(0x80));
        byte[] baseId = new byte[Constants.OBJECT_ID_LENGTH];
        new ObjectInserter.Formatter().idFor(Constants.OBJ_BLOB, base).copyRawTo(baseId, 0);
        ByteArrayOutputStream objects = new ByteArrayOutputStream();
        objects.write(object(Constants.OBJ_BLOB, base.length, new byte[0], base));
        for (int i = 0; i < deltas; i++) {
            objects.write(object(Constants.OBJ_REF_DELTA, delta.size(), baseId, delta.toByteArray()));
        }

        assertFailedAndUntouched(deliverPack(deltas + 1, objects.toByteArray()), reason);
    }

    private Event.Delivery deliverPack(int count, byte[] objects) throws IOException {
        Files.write(
                bundle,
                ByteBuffer.allocate(HEADER.length + 12 + objects.length)
                        .put(HEADER)
                        .put("PACK".getBytes(UTF_8))
                        .putInt(2)
                        .putInt(count)
                        .put(objects)
                        .array());
        return run.courier(result);
    }

    private static byte[] object(int type, long declaredSize, byte[] base, byte[] content) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(0x80 | type << 4 | (int) (declaredSize & 15));
        writeNumber(out, declaredSize >> 4);
        out.write(base);
        try (OutputStream deflated = new DeflaterOutputStream(out)) {
            deflated.write(content);
        }
        return out.toByteArray();
    }

    private static void writeNumber(ByteArrayOutputStream out, long number) {
        long rest = number;
        for (; rest >= 0x80; rest >>= 7) {
            out.write((int) (rest & 0x7f) | 0x80);
        }
        out.write((int) rest);
    }
}

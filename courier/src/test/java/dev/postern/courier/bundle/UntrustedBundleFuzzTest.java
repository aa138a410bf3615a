package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.git.Repositories;
import dev.postern.kit.Command;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.plan.Branches;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.util.FileUtils;

/** Damaged bundles end in a clear failure, or in exactly the work that was announced, and never in a crash or a hang. */
class UntrustedBundleFuzzTest {
    private Path folder;
    private byte[] bundle;
    private String tip;
    private Checkout checkout;

    @BeforeProperty
    void makeABundleWithDeltas() throws IOException {
        folder = Files.createTempDirectory("fuzz");
        List<String> commits = Command.sh(folder, """
                export GIT_AUTHOR_DATE=2026-01-01T00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00Z
                git init -q work; cd work; seq 500 > a; git add a; git commit -qm One; git clone -q --bare . ../base.git; git rev-parse HEAD
                for i in 1 2; do echo $i >> a; echo $i > new$i; git add -A; git commit -qm $i; done
                git bundle create -q ../good HEAD~2..HEAD; git rev-parse HEAD""").lines().toList();
        checkout = new Checkout(
                URI.create("https://example.com/a/b"),
                new Branches("agent/run", "main"),
                commits.getFirst(),
                commits.getFirst());
        tip = commits.getLast();
        bundle = Files.readAllBytes(folder.resolve("good"));
    }

    @AfterProperty
    void clean() throws IOException {
        FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE);
    }

    @Property(seed = "6", tries = 1500)
    void anyDamageIsRefusedOrHarmless(
            @ForAll @Size(max = 3) Map<@IntRange(min = 0, max = 1200) Integer, Byte> changes,
            @ForAll boolean truncate,
            @ForAll @IntRange(min = 0, max = 1200) int length)
            throws IOException {
        byte[] damaged = bundle.clone();
        changes.forEach((at, value) -> damaged[at % damaged.length] = value);
        Path file = Files.write(folder.resolve("damaged"), truncate ? Arrays.copyOf(damaged, length) : damaged);

        try (Repository repository = Repositories.openBare(folder.resolve("base.git"))) {
            assertThat(new UntrustedBundle(file, ObjectId.fromString(tip))
                            .importInto(repository, checkout)
                            .commits())
                    .hasSize(2);
        } catch (RunFailure refused) {
            assertThat(refused.explanation())
                    .matches("(?s)(the bundle is not valid|the work is too large|refused by policy).+");
            assertThat(Files.readAllBytes(file)).isNotEqualTo(bundle);
        }
    }

    @Property(seed = "7", tries = 3000)
    void arbitraryBytesAfterAPackHeaderNeverCrashTheLimitCheck(@ForAll @Size(max = 40) byte[] objects) {
        byte[] pack = ByteBuffer.allocate(12 + objects.length)
                .put("PACK".getBytes(UTF_8))
                .putInt(2)
                .putInt(5)
                .put(objects)
                .array();

        assertThatThrownBy(() -> PackLimits.check(new ByteArrayInputStream(pack)))
                .isInstanceOf(IOException.class);
    }
}

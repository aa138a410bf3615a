package dev.postern.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each target without Jazzer, so that neither a target nor a fix breaks unnoticed. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KnownInputsTest {
    static Stream<FuzzTarget> targets() {
        return FuzzTarget.all();
    }

    static List<Path> failedInputs() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("failed"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** A seed that is refused would leave most of the parser unreached. */
    @ParameterizedTest
    @MethodSource("targets")
    void aTargetAcceptsItsSeeds(FuzzTarget target) throws Throwable {
        for (byte[] seed : target.seeds()) {
            assertThat(target.run(seed)).as(new String(seed, UTF_8)).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("failedInputs")
    void anInputThatOnceFailedPasses(Path file) throws Throwable {
        FuzzTarget target = FuzzTarget.named(file.getParent().getFileName().toString());
        byte[] input = file.toString().endsWith(Repetition.FILE_SUFFIX)
                ? Json.read(file, Repetition.class).expandTo(target.settings().maxBytes())
                : Files.readAllBytes(file);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long start = threads.getCurrentThreadCpuTime();

        target.run(input);

        assertThat(Duration.ofNanos(threads.getCurrentThreadCpuTime() - start)).isLessThan(FuzzTarget.TIME_LIMIT);
    }
}

package dev.postern.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test of a class on SQLite and on PostgreSQL. */
@ParameterizedClass
@EnumSource(TestArchive.Kind.class)
public abstract class OnEachDatabase {
    @Parameter
    TestArchive.Kind kind;

    @TempDir
    Path folder;

    protected TestArchive archive;

    @BeforeEach
    void start() throws Exception {
        archive = new TestArchive(kind.open(folder));
    }

    @AfterEach
    void stop() {
        archive.close();
    }

    static void assertRefused(int status, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ArchiveHttp.Refused.class,
                        refused -> assertThat(refused.status())
                                .as(refused.getMessage())
                                .isEqualTo(status));
    }

    static <T> T read(ArchiveHttp as, String path, Class<T> type) throws IOException {
        try (InputStream in = as.get(path)) {
            return Json.MAPPER.readValue(in, type);
        }
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }
}

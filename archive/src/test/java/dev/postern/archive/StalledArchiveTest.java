package dev.postern.archive;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.net.ArchiveHttp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StalledArchiveTest {
    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anUploadToAnArchiveThatStopsReadingFailsSoThatItCanBeRepeated() throws IOException {
        try (ServerSocket neverReads = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ArchiveHttp archive = new ArchiveHttp(URI.create("http://127.0.0.1:" + neverReads.getLocalPort()), "token");

            assertThatThrownBy(() -> TestArchive.keep(archive, "commit", new byte[64 << 20]))
                    .isInstanceOf(IOException.class);
        }
    }
}

package dev.postern.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.postern.common.net.ArchiveHttp;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void anUploadIsTurnedAwayWhileTooManyOthersHaveStalled(@TempDir Path folder) throws Exception {
        List<Socket> uploads = new ArrayList<>();
        try (TestArchive archive = new TestArchive(TestArchive.Kind.SQLITE.open(folder))) {
            archive.submit(TestArchive.run("a", "fix"));
            String start = "POST %s/pod/work HTTP/1.1\r\nHost: a\r\n%s: a-fix-courier\r\nContent-Length: 9\r\n\r\n{"
                    .formatted(ArchiveHttp.API, ArchiveHttp.TOKEN_HEADER);
            for (int count = 0; count < 33; count++) {
                uploads.add(new Socket(archive.url().getHost(), archive.url().getPort()));
                uploads.getLast().getOutputStream().write(start.getBytes(UTF_8));
            }

            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThat(uploads)
                            .satisfiesOnlyOnce(
                                    upload -> assertThat(upload.getInputStream().available())
                                            .isPositive()));

            for (Socket upload : uploads) {
                InputStream answer = upload.getInputStream();
                if (answer.available() > 0) {
                    assertThat(answer.readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 503");
                }
            }
            for (Socket upload : uploads) {
                upload.close();
            }
            TestArchive.keep(archive.with("a-fix-courier"), "commit", new byte[1]);
        }
    }
}

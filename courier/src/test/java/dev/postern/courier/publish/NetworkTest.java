package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.net.NetworkSettings;
import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.kit.ConnectProxy;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.github.GitHubStandIn;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A forge with a private CA, and a name that only the proxy can reach. */
class NetworkTest {
    @TempDir
    private Path folder;

    @AutoClose
    private GitHubStandIn github;

    @AutoClose
    private ConnectProxy proxy;

    private PrivateCa ca;
    private CourierRun run;

    @BeforeEach
    void start() throws Exception {
        ca = PrivateCa.create(folder, "127.0.0.1");
        github = new GitHubStandIn(folder, "127.0.0.1", ca.server());
        github.createRepository("acme/app");
        proxy = new ConnectProxy("127.0.0.1", URI.create(github.apiUrl()));
        run = new CourierRun(folder.resolve("pod"), github);
        run.asProcess = true;
    }

    @Test
    void clonePushAndApiGoThroughTheProxy() throws IOException {
        run.network =
                new NetworkSettings(ca.pem().replace("\n", "\r\n"), URI.create(proxy.url()), List.of("orge.invalid"));
        run.url = run.url.replace("127.0.0.1", PrivateCa.HOST);
        run.apiUrl = run.apiUrl.replace("127.0.0.1", PrivateCa.HOST);

        assertThat(run.run(CourierFixture.COMMIT).url()).isNotNull();
        assertThat(proxy.requests())
                .isNotEmpty()
                .allMatch(head -> head.startsWith("CONNECT " + PrivateCa.HOST))
                .noneMatch(head -> head.contains("Authorization"));
    }

    @Test
    void aProxyGetsItsPasswordAndItsRefusalIsNamed() throws IOException {
        proxy.requireLogin("team:pass@word");
        run.url = run.url.replace("127.0.0.1", PrivateCa.HOST);
        run.apiUrl = run.apiUrl.replace("127.0.0.1", PrivateCa.HOST);
        run.network =
                new NetworkSettings(ca.pem(), URI.create(proxy.url().replace("//", "//team:pass%40word@")), List.of());
        run.init();
        run.agent(CourierFixture.COMMIT);

        proxy.requireLogin("team:another");
        assertThat(run.deliver().reason()).contains("proxy").doesNotContain("pass@word", "pass%40word");
        assertThat(proxy.requests()).isNotEmpty();
    }

    @Test
    void noProxyGoesDirect() throws IOException {
        run.network = new NetworkSettings(ca.pem(), URI.create(proxy.url()), List.of("127.0.0.1"));

        assertThat(run.run(CourierFixture.COMMIT).url()).isNotNull();
        assertThat(proxy.requests()).isEmpty();
    }
}

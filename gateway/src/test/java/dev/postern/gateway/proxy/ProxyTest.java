package dev.postern.gateway.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.hosts.AllowedHosts;
import dev.postern.common.hosts.Destination;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.kit.ConnectProxy;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Server;
import dev.postern.protocol.event.Event;
import dev.postern.sinks.EventLog;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy on a made-up network, in which every address leads to a server of the test. */
@Timeout(30)
class ProxyTest {
    private static final Map<String, String> ADDRESSES = Map.of(
            PrivateCa.HOST,
            "203.0.113.1",
            "plain.invalid",
            "203.0.113.2",
            "private.invalid",
            "10.0.0.1",
            "mixed.invalid",
            "169.254.0.1 10.0.0.1 203.0.113.3",
            "link.invalid",
            "169.254.0.1",
            "pod.invalid",
            "10.0.0.9",
            "company.invalid",
            "10.0.0.2");

    @TempDir
    private static Path folder;

    private static PrivateCa ca;

    private final List<String> lookups = new CopyOnWriteArrayList<>();
    private final List<String> connections = new CopyOnWriteArrayList<>();
    private final HostCounts hosts = new HostCounts(new EventLog(OutputStream.nullOutputStream()));
    private final Server.Handler echo = request -> Server.Response.text(
            200, "text/plain", request.uri() + " " + request.header("Host") + " " + request.body());

    @AutoClose
    private final Server plain = new Server(echo);

    @AutoClose
    private final Server secure = new Server("127.0.0.1", 0, ca.server(), echo);

    @AutoClose
    private final ConnectProxy company =
            new ConnectProxy("127.0.0.1", URI.create(secure.url())).requireLogin("team:word");

    @AutoClose
    private ProxyServer proxy;

    ProxyTest() throws IOException {}

    @BeforeAll
    static void createCa() throws Exception {
        ca = PrivateCa.create(folder, "203.0.113.1");
    }

    private final class MadeUpNetwork implements Sockets {
        @Override
        public List<InetAddress> resolve(String name) throws UnknownHostException {
            lookups.add(name);
            if (!ADDRESSES.containsKey(name)) {
                throw new UnknownHostException(name);
            }
            return Stream.of(ADDRESSES.get(name).split(" "))
                    .map(InetAddress::ofLiteral)
                    .toList();
        }

        @Override
        public boolean isOwnAddress(InetAddress address) {
            return address.getHostAddress().equals("10.0.0.9");
        }

        @Override
        public SocketChannel connect(InetSocketAddress address) throws IOException {
            connections.add(address.getAddress().getHostAddress());
            String url =
                    address.getPort() == 80 ? plain.url() : address.getPort() == 3128 ? company.url() : secure.url();
            return Sockets.REAL.connect(
                    new InetSocketAddress("127.0.0.1", URI.create(url).getPort()));
        }
    }

    private void start(String allow, String companyProxy) throws Exception {
        ProxyAndTrust network = new ProxyAndTrust(NetworkSettings.of(Map.of("HTTPS_PROXY", companyProxy), ""));
        proxy = new ProxyServer(
                0,
                new Dialer(AllowedHosts.parse(List.of(allow.split(" ")), List.of()), network, new MadeUpNetwork()),
                hosts);
    }

    private String curl(String arguments) {
        return Command.sh(
                folder,
                "curl -sS --cacert ca.pem --noproxy '' --proxy " + proxy.url() + " " + arguments + " 2>&1 || true");
    }

    private String send(String request) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", proxy.url().getPort())) {
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));

            return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1)).readLine();
        }
    }

    @Test
    void tunnelsLargeBodiesBothWaysToAnAllowedNameOrAddress() throws Exception {
        start(PrivateCa.HOST + " 203.0.113.1:443", "");
        Command.sh(folder, "seq 1000000 > large");

        assertThat(
                        curl(
                                "--data-binary @large https://FORGE.invalid/ | tail -c $(wc -c < large) | cmp - large && echo same"))
                .isEqualTo("same");
        assertThat(curl("https://203.0.113.1/a")).isEqualTo("/a 203.0.113.1");
        assertThat(hosts.summary())
                .isEqualTo(new Event.Network(Map.of(PrivateCa.HOST, 1L, "203.0.113.1:443", 1L), Map.of(), 0));
    }

    @Test
    void plainHttpGetsTheHostThatWasCheckedAndAConnectionOfItsOwn() throws Exception {
        start("plain.invalid:80", "");

        assertThat(
                        curl(
                                "-i -H 'Host: other.invalid' -H 'Expect: 100-continue' --proxy-user a:b -d body 'http://plain.invalid/a?b' http://other.invalid/"))
                .contains("/a?b plain.invalid body", "Connection: close", "other.invalid:80 is not in");
        assertThat(plain.requests())
                .singleElement()
                .matches(request -> request.header("Proxy-Authorization").isEmpty());
    }

    @Test
    void aRefusedNameIsNamedAndNeverLookedUp() throws Exception {
        start("*.invalid:8443", "http://company.invalid:3128");

        assertThat(send("CONNECT Secret.invalid:443 HTTP/1.1\r\n\r\n"))
                .startsWith("HTTP/1.1 403 Postern: secret.invalid is not in the recipe's network.allow");
        assertThat(curl("-d @/dev/null http://secret.invalid/")).contains("secret.invalid:80 is not in");
        assertThat(lookups).isEmpty();
        assertThat(hosts.summary().refused()).isEqualTo(Map.of("secret.invalid", 1L, "secret.invalid:80", 1L));
    }

    @ParameterizedTest
    @CsvSource({
        "*, private.invalid, has a private address,", "*.invalid, private.invalid, has a private address,",
                "*, 10.0.0.1, has a private address,", "*, 127.0.0.1, link-local,",
        "link.invalid, link.invalid, link-local,", "pod.invalid, pod.invalid, of this pod,", "*, absent.invalid, 502,",
                "*, 0x7f.1, 400,",
        "private.invalid, private.invalid, 200, 10.0.0.1", "*, mixed.invalid, 200, 203.0.113.3"
    })
    void connectsOnlyToAnAddressThatItHasChecked(String allow, String host, String answer, String address)
            throws Exception {
        start(allow, "");

        assertThat(send("CONNECT " + host + ":443 HTTP/1.1\r\n\r\n")).contains(answer);
        assertThat(connections).isEqualTo(Stream.ofNullable(address).toList());
        assertThat(lookups).hasSizeLessThan(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--connect-to ::plain.invalid:443 https://forge.invalid/",
                "--connect-to ::plain.invalid:8443 https://forge.invalid/",
                "--connect-to ::plain.invalid:443 https://203.0.113.1/",
                "--connect-to ::203.0.113.2:443 https://forge.invalid/",
                "--proxytunnel http://plain.invalid:443/",
                "http://plain.invalid:443/"
            })
    void aTlsConnectionMustNameTheHostThatWasAskedFor(String arguments) throws Exception {
        start("plain.invalid plain.invalid:8443 203.0.113.2:443", "");

        assertThat(curl(arguments)).containsAnyOf("curl: (", "takes only TLS");
        assertThat(secure.requests()).isEmpty();
        assertThat(hosts.summary().reached()).isEmpty();
    }

    @Test
    void aHandshakeThatIsSplitOverRecordsIsReadWhole() throws Exception {
        SSLEngine client = SSLContext.getDefault().createSSLEngine("split.example.com", 443);
        client.setUseClientMode(true);
        ByteBuffer whole = ByteBuffer.allocate(1 << 16);
        client.wrap(ByteBuffer.allocate(0), whole);
        ByteArrayOutputStream split = new ByteArrayOutputStream();
        for (whole.flip().position(5); whole.hasRemaining(); ) {
            split.writeBytes(new byte[] {22, 3, 1, 0, 1, whole.get()});
        }

        assertThat(ClientHello.read(new ByteArrayInputStream(split.toByteArray()))
                        .serverNames())
                .containsExactly("split.example.com");
        assertThatThrownBy(() -> ClientHello.read(new ByteArrayInputStream(split.toByteArray(), 0, 600)))
                .hasMessage("this is not TLS");
    }

    @Test
    void chainsToTheCompanysProxyWithItsPassword() throws Exception {
        start("*", "http://team:word@company.invalid:3128");

        assertThat(curl("https://forge.invalid/a")).isEqualTo("/a forge.invalid");
        assertThat(send("CONNECT only-the-proxy-knows.invalid:443 HTTP/1.1\r\n\r\n"))
                .contains("200");
        assertThat(send("CONNECT mixed.invalid:443 HTTP/1.1\r\n\r\n")).contains("403");
        assertThat(connections).containsExactly("10.0.0.2", "10.0.0.2");
        assertThat(company.requests().getFirst()).startsWith("CONNECT forge.invalid:443 ");
    }

    @Test
    void theSummaryFitsIntoATerminationMessageWhateverTheAgentAsksFor() {
        IntStream.range(0, 2000)
                .mapToObj(index -> new Destination("h" + index + ".invalid", 443))
                .forEach(host -> {
                    hosts.reached(host);
                    hosts.refused(host);
                });

        assertThat(Json.write(hosts.summary())).hasSizeLessThan(3200);
        assertThat(hosts.summary().unlisted())
                .isEqualTo(4000 - 2L * hosts.summary().refused().size());
    }
}

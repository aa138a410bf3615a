package dev.postern.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.ConnectProxy;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How the gateway reaches the provider's server. */
class GatewayUpstreamTest extends GatewayTestBase {
    @Test
    void followsNoRedirectAndDoesNotPassItOn() throws Exception {
        try (Server elsewhere = new Server(MODEL)) {
            start("{}", _ -> Server.Response.redirect(307, elsewhere.url() + MESSAGES));

            HttpResponse<String> reply = call();

            assertThat(reply.body()).contains("redirect");
            assertThat(reply.headers().firstValue("Location")).isEmpty();
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void aServerThatIsNeverReachedStopsTheRun() throws Exception {
        gateway = closeAfterTest(new RunningGateway(root, "http://127.0.0.1:" + Server.freePort(), "{}", Map.of()));

        assertThat(Stream.generate(this::call).limit(4).map(HttpResponse::statusCode))
                .containsExactly(502, 502, 502, 403);
        assertThat(gateway.nextReply()).asString().contains("could not be reached");
    }

    @Test
    void usesTheChartsProxyWithItsPasswordAndTheCa() throws Exception {
        PrivateCa ca = PrivateCa.create(root, "127.0.0.1");
        upstream = closeAfterTest(new Server("127.0.0.1", 0, ca.server(), MODEL));
        try (ConnectProxy proxy = new ConnectProxy("127.0.0.1", URI.create(upstream.url())).requireLogin("ann:p@ss")) {
            gateway = closeAfterTest(new RunningGateway(
                    root,
                    upstream.url(),
                    "network: { caBundle: %s, httpsProxy: '%s' }"
                            .formatted(Yaml.quote(ca.pem()), proxy.url().replace("//", "//ann:p%40ss@")),
                    Map.of()));

            assertThat(call().body()).contains("Done.");
            assertThat(proxy.requests()).isNotEmpty();
            assertThat(upstream.requests().getFirst().header("Proxy-Authorization"))
                    .isEmpty();
        }
    }

    @Test
    void aFailedLookupOfTheServersNameIsTriedAgain() throws Exception {

        upstream = closeAfterTest(new Server(MODEL));
        gateway = closeAfterTest(
                new RunningGateway(root, upstream.url().replace("127.0.0.1", FlakyResolver.HOST), "{}", Map.of()));

        assertThat(call().body()).contains("Done.");
    }
}

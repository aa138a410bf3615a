package dev.postern.common.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoProxyTest {
    @ParameterizedTest
    @CsvSource({
        "*, a.example.com, true", "*.example.com, a.example.com, true", ".Example.com, example.com, true",
                "example.com, badexample.com, false",
        "example.com:443, a.example.com, true", "example.com:8443, example.com, false", "10.0.0.0/8, 10.1.2.3, true",
                "10.0.0.0/8, 11.1.2.3, false",
        "10.0.0.0/8, example.com, false", "fd00::/8, [fd00::1], true", "::1, [::1], true", "10.0.0.0/x, 10.1.2.3, false"
    })
    void takesTheUsualFormsOfBothVariables(String noProxy, String host, boolean direct) throws RunFailure {
        NetworkSettings network = NetworkSettings.of(
                Map.of("HTTPS_PROXY", "ann:secret@proxy.example.com:3128", "NO_PROXY", "other, " + noProxy), "");

        assertThat(new ProxyAndTrust(network)
                        .select(URI.create("https://" + host))
                        .contains(Proxy.NO_PROXY))
                .isEqualTo(direct);
    }
}

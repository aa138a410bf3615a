package dev.postern.operator;

import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.http.HttpClient;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocketFactory;

/**
 * Offers the API server the JDK's usual cipher suites, with ChaCha20 first. The operator's JVM has only the C1 compiler,
 * which does not use the CPU's AES instructions, so ChaCha20 is over three times as fast there.
 */
final class ChaChaFirstHttpClientFactory extends JdkHttpClientFactory {
    @Override
    protected void additionalConfig(HttpClient.Builder builder) {
        String[] suites = Stream.of(((SSLSocketFactory) SSLSocketFactory.getDefault()).getDefaultCipherSuites())
                .sorted(Comparator.comparing(suite -> !suite.contains("CHACHA20")))
                .toArray(String[]::new);
        builder.sslParameters(new SSLParameters(suites));
    }
}

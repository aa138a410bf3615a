package dev.postern.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.Network;
import dev.postern.protocol.Origin;
import dev.postern.protocol.RunFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The chart's proxy and CA, in the JDK's terms. */
final class Route extends ProxySelector {
    private final Network network;

    Route(Network network) {
        this.network = network;
    }

    @Override
    public List<Proxy> select(URI url) {
        URI proxy = network.httpsProxy();
        Origin origin = Origin.of(url);
        boolean exempt = network.noProxy().stream()
                .map(domain -> domain.toLowerCase(Locale.ROOT).replaceFirst("^\\.", ""))
                .anyMatch(
                        domain -> origin.host().equals(domain) || origin.host().endsWith("." + domain));
        return List.of(
                proxy == null || exempt || !origin.scheme().equals("https")
                        ? Proxy.NO_PROXY
                        : new Proxy(
                                Proxy.Type.HTTP,
                                InetSocketAddress.createUnresolved(
                                        Origin.of(proxy).host(),
                                        Origin.of(proxy).port())));
    }

    @Override
    public void connectFailed(URI url, SocketAddress address, IOException failure) {}

    /** Trusts the usual authorities and the chart's. */
    SSLContext tls() throws RunFailure {
        try {
            if (network.caBundle().isBlank()) {
                return SSLContext.getDefault();
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init((KeyStore) null);
            List<java.security.cert.Certificate> authorities =
                    new ArrayList<>(List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
            authorities.addAll(CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(network.caBundle().getBytes(UTF_8))));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (java.security.cert.Certificate authority : authorities) {
                store.setCertificateEntry("ca-" + store.size(), authority);
            }
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new RunFailure("the chart's network.caBundle is not a list of PEM certificates", e);
        }
    }
}

package dev.postern.common.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Applies the chart's proxy and CA bundle to the JDK's HTTP clients. */
public final class ProxyAndTrust extends ProxySelector {
    private static final Duration CONNECTING = Duration.ofSeconds(10);

    private final NetworkSettings network;
    private final @Nullable SSLContext customTrust;

    /** Shared by all calls, because a connection is only reused by the factory that made it. */
    private final @Nullable SSLSocketFactory sockets;

    public ProxyAndTrust(NetworkSettings network) throws RunFailure {
        this.network = network;
        this.customTrust = network.caBundle().isBlank() ? null : trusting(network.caBundle());
        this.sockets = customTrust == null ? null : customTrust.getSocketFactory();
        // JGit's connections can take the proxy's password only from this default.
        network.proxyLogin()
                .ifPresent(login -> Authenticator.setDefault(
                        new ProxyAuthenticator(Origin.of(requireNonNull(network.httpsProxy())), login)));
    }

    /** It never answers a server, which could otherwise ask for the proxy's password. */
    private static final class ProxyAuthenticator extends Authenticator {
        private final Origin proxy;
        private final PasswordAuthentication login;

        ProxyAuthenticator(Origin proxy, PasswordAuthentication login) {
            this.proxy = proxy;
            this.login = login;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return getRequestorType() == RequestorType.PROXY
                            && proxy.host().equalsIgnoreCase(getRequestingHost())
                            && proxy.port() == getRequestingPort()
                    ? login
                    : null;
        }
    }

    /** For {@code HttpClient}, which sends this header only to the proxy. An authenticator would make it throw on a server's 401. */
    public Optional<String> proxyAuthorization(Origin origin) {
        return network.proxyLogin()
                .filter(_ -> !proxyFor(origin).equals(Proxy.NO_PROXY))
                .map(login -> "Basic "
                        + Base64.getEncoder()
                                .encodeToString(
                                        (login.getUserName() + ":" + new String(login.getPassword())).getBytes(UTF_8)));
    }

    /**
     * A POST of JSON that streams both ways and follows no redirect. It uses {@link HttpURLConnection} because that has a
     * read timeout, which {@code HttpClient} lacks, and takes less memory.
     */
    public HttpURLConnection post(URI url, long bytes, Duration silence) throws IOException {
        HttpURLConnection call = open(url, silence);
        call.setDoOutput(true);
        call.setFixedLengthStreamingMode(bytes);
        call.setRequestProperty("Content-Type", "application/json");
        return call;
    }

    /** The same for a request without a body. A silence of zero means no limit. */
    public HttpURLConnection open(URI url, Duration silence) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) url.toURL().openConnection(select(url).getFirst());
        if (call instanceof HttpsURLConnection secure && sockets != null) {
            secure.setSSLSocketFactory(sockets);
        }
        call.setInstanceFollowRedirects(false);
        call.setConnectTimeout(Math.toIntExact(CONNECTING.toMillis()));
        call.setReadTimeout(Math.toIntExact(silence.toMillis()));
        call.setRequestProperty("Accept", "*/*");
        call.setRequestProperty("User-Agent", "postern");
        return call;
    }

    /** Waits for the status of a call from {@link #post}. The JDK throws on a 401 to a request that it cannot send again. */
    public static int statusOf(HttpURLConnection call) throws IOException {
        try {
            return call.getResponseCode();
        } catch (HttpRetryException e) {
            return e.responseCode();
        }
    }

    @Override
    public List<Proxy> select(URI url) {
        return List.of(proxyFor(Origin.of(url)));
    }

    public Proxy proxyFor(Origin origin) {
        URI proxy = network.httpsProxy();
        return proxy == null
                        || NoProxy.exempts(network.noProxy(), origin)
                        || !origin.scheme().equals("https")
                ? Proxy.NO_PROXY
                : new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(
                                Origin.of(proxy).host(), Origin.of(proxy).port()));
    }

    @Override
    public void connectFailed(URI url, SocketAddress address, IOException failure) {}

    /** Trusts the usual authorities and the chart's. */
    public SSLContext tls() {
        try {
            return customTrust == null ? SSLContext.getDefault() : customTrust;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static SSLContext trusting(String caBundle) throws RunFailure {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init((KeyStore) null);
            List<Certificate> authorities =
                    new ArrayList<>(List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
            authorities.addAll(CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(caBundle.getBytes(UTF_8))));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate authority : authorities) {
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

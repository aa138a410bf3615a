package dev.postern.kit;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A throwaway certificate authority, and a server certificate that it signed.
 *
 * @param pem the authority's certificate
 * @param server a TLS context that presents the server certificate
 */
public record PrivateCa(String pem, SSLContext server) {
    /** A name that resolves nowhere, so only a proxy can reach it. */
    public static final String HOST = "forge.invalid";

    public static PrivateCa create(Path folder, String address) throws IOException, GeneralSecurityException {
        String pem = Command.sh(folder, """
                key='-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'
                openssl req -x509 $key -keyout ca.key -out ca.pem -subj /CN=private-ca -days 2 2>/dev/null
                openssl req $key -keyout server.key -subj /CN=forge 2>/dev/null |
                  openssl x509 -req -CA ca.pem -CAkey ca.key -days 2 -extfile <(echo subjectAltName=DNS:%s,IP:%s) -out server.pem 2>/dev/null
                openssl pkcs12 -export -inkey server.key -in server.pem -passout pass:test -out server.p12
                cat ca.pem""".formatted(HOST, address));
        char[] password = "test".toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(folder.resolve("server.p12").toFile(), password), password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return new PrivateCa(pem, context);
    }
}

package dev.postern.archive.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import io.javalin.http.Context;
import java.text.ParseException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Cookies that only the archive can read or write. The key follows from the OAuth client's secret, so a new secret ends every session. */
final class SealedCookies {
    private final SecretKey key;
    private final boolean isHttps;

    SealedCookies(SignInSettings settings) {
        this.key = new SecretKeySpec(
                HexFormat.of().parseHex(Text.sha256(("postern cookies " + settings.clientSecret()).getBytes(UTF_8))),
                "AES");
        this.isHttps = "https".equals(settings.consoleUrl().getScheme());
    }

    void write(Context response, String name, Object value, Duration lifetime) {
        JWEObject sealed = new JWEObject(
                new JWEHeader.Builder(JWEAlgorithm.DIR, EncryptionMethod.A256GCM)
                        .contentType(name)
                        .build(),
                new Payload(Json.write(value)));
        try {
            sealed.encrypt(new DirectEncrypter(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        set(response, name, sealed.serialize(), lifetime);
    }

    <T> Optional<T> read(Context request, String name, Class<T> type) {
        try {
            JWEObject sealed = JWEObject.parse(requireNonNullElse(request.cookie(fullName(name)), ""));
            sealed.decrypt(new DirectDecrypter(key));
            return Json.parse(sealed.getPayload().toString(), type)
                    .filter(_ -> name.equals(sealed.getHeader().getContentType()));
        } catch (ParseException | JOSEException _) {
            return Optional.empty();
        }
    }

    void remove(Context response, String name) {
        set(response, name, "", Duration.ZERO);
    }

    private void set(Context response, String name, String value, Duration lifetime) {
        response.res()
                .addHeader(
                        "Set-Cookie",
                        fullName(name) + "=" + value + "; Path=/; HttpOnly; SameSite=Lax; Max-Age="
                                + lifetime.toSeconds() + (isHttps ? "; Secure" : ""));
    }

    /** With this prefix, no other host of the same domain can set the cookie. */
    private String fullName(String name) {
        return (isHttps ? "__Host-" : "") + name;
    }
}

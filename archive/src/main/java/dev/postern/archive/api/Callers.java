package dev.postern.archive.api;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.postern.archive.console.access.Viewer;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.protocol.archive.ArchiveAccess;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies the operator and the readers by their ServiceAccounts' tokens. It checks the signatures itself, since asking the API
 * server to review a token would need a role for the whole cluster.
 */
final class Callers {
    /** Whoever may create a reader's token can choose its lifetime, and must not keep reading after losing that right. */
    private static final Duration MAX_READER_TOKEN_AGE = Duration.ofMinutes(15);

    private static final Duration RECHECK_READER = Duration.ofMinutes(1);

    private static final Pattern READER = Pattern.compile("system:serviceaccount:([^:]+):" + ArchiveAccess.READER);

    private final DefaultJWTProcessor<SecurityContext> tokens = new DefaultJWTProcessor<>();
    private final Map<List<Object>, KnownReader> readers = new ConcurrentHashMap<>();
    private final ClusterFacts cluster;
    private final String operator;

    private record KnownReader(Viewer.Namespace namespace, Instant checked) {}

    /** @param operator the user name of the operator's ServiceAccount */
    Callers(ClusterFacts cluster, String operator) throws MalformedURLException {
        this.cluster = cluster;
        this.operator = operator;
        tokens.setJWSKeySelector(new JWSVerificationKeySelector<>(
                Set.of(JWSAlgorithm.RS256, JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512),
                JWKSourceBuilder.create(
                                URI.create("https://kubernetes.default.svc/openid/v1/jwks")
                                        .toURL(),
                                _ -> signingKeys())
                        .refreshAheadCache(false)
                        .rateLimited(2000)
                        .outageTolerant(true)
                        .build()));
        tokens.setJWTClaimsSetVerifier(
                new DefaultJWTClaimsVerifier<>(ArchiveAccess.AUDIENCE, null, Set.of("sub", "iat", "exp")));
    }

    private Resource signingKeys() throws IOException {
        try {
            return new Resource(cluster.signingKeys(), null);
        } catch (KubernetesClientException e) {
            throw new IOException(e);
        }
    }

    void requireOperator(Context request) {
        if (!claimsOf(request).getSubject().equals(operator)) {
            throw new ForbiddenResponse("only the operator may do this");
        }
    }

    /** Returns the uid of the one namespace that this request may read. Only the operator can choose it. */
    String readableNamespace(Context request) {
        JWTClaimsSet claims = claimsOf(request);
        if (claims.getSubject().equals(operator)) {
            return cluster.namespace(
                            request.queryParamAsClass("namespace", String.class).get())
                    .orElseThrow(() -> new NotFoundResponse("there is no such namespace"))
                    .uid();
        }
        return readerWith(claims).uid();
    }

    /** Returns the namespace of a reader's token. Open pages ask every few seconds, so the answer for each token is remembered. */
    Viewer.Namespace readerOf(Context request) {
        Instant now = Instant.now();
        readers.values().removeIf(known -> known.checked().plus(RECHECK_READER).isBefore(now));
        JWTClaimsSet claims = claimsOf(request);
        return readers.computeIfAbsent(
                        List.of(claims.getSubject(), claims.getIssueTime()),
                        _ -> new KnownReader(readerWith(claims), now))
                .namespace();
    }

    private Viewer.Namespace readerWith(JWTClaimsSet claims) {
        Instant issued = claims.getIssueTime().toInstant();
        Matcher reader = READER.matcher(claims.getSubject());
        if (!reader.matches() || issued.plus(MAX_READER_TOKEN_AGE).isBefore(Instant.now())) {
            throw new ForbiddenResponse("the token must be one of the ServiceAccount " + ArchiveAccess.READER
                    + ", and at most " + MAX_READER_TOKEN_AGE.toMinutes() + " minutes old");
        }
        return cluster.namespace(reader.group(1))
                .filter(namespace -> namespace.existedAt(issued))
                .map(namespace -> new Viewer.Namespace(reader.group(1), namespace.uid()))
                .orElseThrow(() -> new ForbiddenResponse("the token's namespace has been deleted"));
    }

    private JWTClaimsSet claimsOf(Context request) {
        try {
            return tokens.process(tokenOf(request), null);
        } catch (ParseException | BadJOSEException e) {
            throw new ForbiddenResponse("the token is not a valid one for the audience " + ArchiveAccess.AUDIENCE);
        } catch (JOSEException e) {
            throw new ServiceUnavailableResponse("could not get the cluster's signing keys: " + e.getMessage());
        }
    }

    static String tokenOf(Context request) {
        return requireNonNullElse(request.header(ArchiveHttp.TOKEN_HEADER), "");
    }
}

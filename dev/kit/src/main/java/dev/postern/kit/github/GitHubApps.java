package dev.postern.kit.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The stand-in's one GitHub App, and the tokens that it has minted. */
public final class GitHubApps {
    public static final int ID = 4242;

    private static final KeyPair KEYS = generateKeyPair();

    private final Map<String, Grant> grants = Collections.synchronizedMap(new LinkedHashMap<>());

    private final Map<String, AtomicInteger> refusalsLeft = new ConcurrentHashMap<>();
    private volatile int refusalsOfNewTokens;
    private volatile int newTokenStatus;
    private volatile Map<String, String> installed = Map.of("contents", "write", "pull_requests", "write");

    /** @param repositories empty for all */
    public record Grant(List<String> repositories, Map<String, String> permissions, boolean revoked) {
        boolean allows(String repo, String scope, boolean writing) {
            String level = permissions.getOrDefault(scope, "none");
            return (repositories.isEmpty() || repositories.contains(repo.split("/")[1]))
                    && (level.equals("write") || (level.equals("read") && !writing));
        }
    }

    /** Returns the key in PKCS #1, the format that GitHub generates. */
    public static String privateKey() {
        String pkcs8 = "-----BEGIN PRIVATE KEY-----\n"
                + Base64.getMimeEncoder().encodeToString(KEYS.getPrivate().getEncoded())
                + "\n-----END PRIVATE KEY-----";
        return Command.sh(Path.of("/"), "openssl rsa -traditional 2>/dev/null <<< '" + pkcs8 + "'") + "\n";
    }

    /** Returns the tokens' grants in the order in which they were minted. */
    public List<Grant> grants() {
        return List.copyOf(grants.values());
    }

    /** Makes GitHub answer this many requests of each new token with this status, as it does until the token has spread. */
    public void refuseNewTokens(int requests, int status) {
        refusalsOfNewTokens = requests;
        newTokenStatus = status;
    }

    Optional<Server.Response> refusalIfNew(String token) {
        return Optional.ofNullable(refusalsLeft.get(token))
                .filter(left -> left.getAndDecrement() > 0)
                .map(_ -> Server.Response.json(newTokenStatus, Map.of("message", "not known here yet")));
    }

    /** Sets the permissions that the installation has. A token cannot get more. */
    public void setInstallationPermissions(Map<String, String> permissions) {
        installed = permissions;
    }

    public List<String> tokens() {
        return List.copyOf(grants.keySet());
    }

    Optional<Grant> activeGrant(String token) {
        return Optional.ofNullable(grants.get(token)).filter(grant -> !grant.revoked());
    }

    boolean isValidJwt(String token) {
        String[] parts = token.split("\\.");
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(KEYS.getPublic());
            signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            JsonNode claims = Server.JSON.readTree(Base64.getUrlDecoder().decode(parts[1]));
            long now = Instant.now().getEpochSecond();
            return signature.verify(Base64.getUrlDecoder().decode(parts[2]))
                    && claims.path("iss").asInt() == ID
                    && claims.path("iat").asLong() < now
                    && claims.path("exp").asLong() > now
                    && claims.path("exp").asLong() <= now + 600;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    Server.Response installation(OpenApi operation) {
        ObjectNode installation = operation.minimalReply(200).put("id", 7);
        installed.forEach(installation.putObject("permissions")::put);
        return Server.Response.json(200, installation);
    }

    /** Tokens are 520 characters long and have dots, as GitHub's newer ones do. */
    Server.Response mint(JsonNode request, OpenApi operation) {
        String token = ("ghs_" + (UUID.randomUUID() + ".").repeat(14)).substring(0, 519) + "z";
        Map<String, String> permissions = request.path("permissions")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
        if (!installed.keySet().containsAll(permissions.keySet())) {
            return notGranted("The permissions");
        }
        if (permissions.entrySet().stream()
                .anyMatch(
                        wanted -> wanted.getValue().equals("write") && "read".equals(installed.get(wanted.getKey())))) {
            return notGranted("The level of access for permissions");
        }
        refusalsLeft.put(token, new AtomicInteger(refusalsOfNewTokens));
        grants.put(
                token,
                new Grant(
                        request.path("repositories")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList(),
                        permissions,
                        false));
        return Server.Response.json(201, operation.minimalReply(201).put("token", token));
    }

    private static Server.Response notGranted(String what) {
        return Server.Response.json(
                422,
                Map.of(
                        "message",
                        what + " requested are not granted to this installation.",
                        "documentation_url",
                        "https://example.com"));
    }

    /** A test can also call this to make a token expire. */
    public Server.Response revoke(String token) {
        grants.computeIfPresent(token, (_, grant) -> new Grant(grant.repositories(), grant.permissions(), true));
        return new Server.Response(204, Map.of(), "");
    }

    private static KeyPair generateKeyPair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}

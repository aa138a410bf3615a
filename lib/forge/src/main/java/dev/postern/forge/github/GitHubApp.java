package dev.postern.forge.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.forge.auth.AppTokens;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Mints and revokes a GitHub App's installation tokens. */
record GitHubApp(ForgeHttpClient http, CredentialSource.App app) implements AppTokens {
    private static final String READ = "read";
    private static final String WRITE = "write";

    /** The fields of a PKCS #8 key that come before the key itself: the version, and the identifier of RSA. */
    private static final byte[] PKCS8_RSA = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    @Override
    public Duration propagationTime() {
        return Duration.ofSeconds(45);
    }

    /** GitHub gives no token at all if it is asked for a permission that the installation lacks. */
    @Override
    public String mint(String privateKey, RepoName repo, TokenPermissions permissions) throws RunFailure {
        String jwt = "Bearer " + jwt(privateKey);
        JsonNode installation = installationWith(permissions, jwt, repo);
        Map<String, String> levels = levels(permissions.operations());
        levels(permissions.optional()).forEach((name, wanted) -> {
            String granted = installation.path("permissions").path(name).asText();
            if (!granted.isEmpty()) {
                levels.merge(name, granted.equals(READ) ? READ : wanted, GitHubApp::higher);
            }
        });
        List<String> repositories = Stream.concat(Stream.of(repo), Stream.ofNullable(permissions.fork()))
                .filter(each -> each.owner().equalsIgnoreCase(repo.owner()))
                .map(RepoName::name)
                .toList();
        return send(
                        ForgeRequest.post(
                                api("/app/installations/"
                                        + installation.path("id").asLong() + "/access_tokens"),
                                repo.standsForAll()
                                        ? Map.of("permissions", levels)
                                        : Map.of("repositories", repositories, "permissions", levels)),
                        jwt)
                .expect("the GitHub App " + app.id() + " could not get a token with the permissions " + levels)
                .path("token")
                .asText();
    }

    @Override
    public void checkGranted(String privateKey, RepoName repo, TokenPermissions wanted) throws RunFailure {
        installationWith(wanted, "Bearer " + jwt(privateKey), repo);
    }

    private JsonNode installationWith(TokenPermissions wanted, String jwt, RepoName repo) throws RunFailure {
        JsonNode installation = findInstallation(jwt, repo)
                .expect("the GitHub App " + app.id() + " was not accepted for " + repo
                        + ": check its id, its key, that it is installed there, and the node's clock");
        if (installation.hasNonNull("suspended_at")) {
            throw new RunFailure("the GitHub App " + app.id() + " is suspended on " + repo
                    + ": unsuspend it in the installation's settings");
        }
        Map<String, String> lacking = levels(wanted.operations());
        lacking.entrySet()
                .removeIf(need -> installation
                        .path("permissions")
                        .path(need.getKey())
                        .asText()
                        .matches(WRITE + "|" + need.getValue()));
        if (!lacking.isEmpty()) {
            throw new RunFailure("the GitHub App " + app.id() + " lacks the permissions " + lacking + " on " + repo
                    + ": grant them in the App's settings, and accept them in its installation");
        }
        return installation;
    }

    private ForgeResponse findInstallation(String jwt, RepoName repo) throws RunFailure {
        if (!repo.standsForAll()) {
            return send(ForgeRequest.get(api("/repos/" + repo + "/installation")), jwt);
        }
        ForgeResponse ofOrganization = send(ForgeRequest.get(api("/orgs/" + repo.owner() + "/installation")), jwt);
        return ofOrganization.status() == 404
                ? send(ForgeRequest.get(api("/users/" + repo.owner() + "/installation")), jwt)
                : ofOrganization;
    }

    /** Returns GitHub's permissions, sorted by name, each with the highest level that any operation needs. */
    private static Map<String, String> levels(Set<TokenPermissions.Operation> operations) {
        Map<String, String> levels = new TreeMap<>();
        operations.forEach(
                operation -> levels(operation).forEach((name, level) -> levels.merge(name, level, GitHubApp::higher)));
        return levels;
    }

    private static String higher(String level, String other) {
        return level.equals(WRITE) ? level : other;
    }

    private static Map<String, String> levels(TokenPermissions.Operation operation) {
        return switch (operation) {
            case READ_CODE -> Map.of("contents", READ);
            case PUSH -> Map.of("contents", WRITE);
            case PUSH_WORKFLOWS -> Map.of("workflows", WRITE);
            case READ_PULL_REQUESTS -> Map.of("pull_requests", READ);
            case WRITE_PULL_REQUESTS -> Map.of("pull_requests", WRITE);
            case READ_ISSUES -> Map.of("issues", READ);
            case WRITE_ISSUES -> Map.of("issues", WRITE);
            case WRITE_STATUSES -> Map.of("statuses", WRITE);
            case READ_CHECKS -> Map.of("checks", READ, "statuses", READ, "actions", READ);
            case READ_TEAMS -> Map.of("members", READ);
        };
    }

    @Override
    public void revoke(Credential token) throws RunFailure {
        ForgeResponse response = send(ForgeRequest.delete(api("/installation/token")), token.bearer());
        if (!response.ok() && response.status() != 401) {
            throw response.failure("could not revoke the GitHub App's token");
        }
    }

    private ForgeResponse send(ForgeRequest request, String authorization) throws RunFailure {
        return http.send(GitHubDialect.withApiVersion(request).authorized(authorization));
    }

    private URI api(String path) {
        return URI.create(app.apiUrl() + path);
    }

    private String jwt(String privateKey) throws RunFailure {
        // The token is backdated in case GitHub's clock is behind. GitHub allows a lifetime of ten minutes at most.
        long issued = Instant.now().getEpochSecond() - 60;
        Object issuer = app.id().matches("\\d{1,18}") ? Long.valueOf(app.id()) : app.id();
        String signed = encode(Json.write(Map.of("alg", "RS256", "typ", "JWT")).getBytes(UTF_8)) + "."
                + encode(Json.write(Map.of("iat", issued, "exp", issued + 540, "iss", issuer))
                        .getBytes(UTF_8));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(
                    KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(pkcs8(privateKey))));
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + encode(signature.sign());
        } catch (GeneralSecurityException | IllegalArgumentException _) {
            throw new RunFailure(
                    "the key " + app.key()
                            + " of agent-secrets is not an RSA private key in PEM format: store the .pem file that GitHub generated for the App");
        }
    }

    /** GitHub hands out PKCS #1, which the JDK reads only inside the envelope of PKCS #8. */
    private static byte[] pkcs8(String pem) {
        byte[] key = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
        if (!pem.contains("BEGIN RSA PRIVATE KEY")) {
            return key;
        }
        int length = PKCS8_RSA.length + 4 + key.length;
        return ByteBuffer.allocate(4 + length)
                .putShort((short) 0x3082)
                .putShort((short) length)
                .put(PKCS8_RSA)
                .putShort((short) 0x0482)
                .putShort((short) key.length)
                .put(key)
                .array();
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}

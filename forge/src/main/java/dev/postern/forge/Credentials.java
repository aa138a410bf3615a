package dev.postern.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Mask;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import dev.postern.protocol.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a plan's credential source into a credential, and has every value that passes through masked. */
public final class Credentials {
    private static final String TOKEN_USER = "x-access-token";

    private final Http http;
    private final Keys keys;
    private final Mask mask;
    private final Retries retries;

    /** The keys of {@code agent-secrets}. */
    public interface Keys {
        Optional<byte[]> read(String key) throws IOException;
    }

    public static Keys mountedAt(Path folder) {
        return key -> Files.exists(folder.resolve(key))
                ? Optional.of(Files.readAllBytes(folder.resolve(key)))
                : Optional.empty();
    }

    public Credentials(Http http, Keys keys, Mask mask, Retries retries) {
        this.http = http;
        this.keys = keys;
        this.mask = mask;
        this.retries = retries;
    }

    public Lease lease(CredentialSource source, @Nullable RepoName repo, Permissions permissions) {
        Lease.Step<Credential> revoke = source instanceof CredentialSource.App app
                ? new GitHubApp(http, app)::revoke
                : credential -> credential;
        return new Lease(() -> obtain(source, repo, permissions), revoke, retries);
    }

    /** For a credential that another lease has obtained, and will give back. */
    public Lease borrow(Credential credential) {
        return new Lease(() -> credential, borrowed -> borrowed, retries);
    }

    /** Fails unless the App could get a token with these permissions. */
    public void checkGranted(CredentialSource.App app, RepoName repo, Permissions permissions) throws RunFailure {
        new GitHubApp(http, app).checkGranted(read(app.key()), repo, permissions);
    }

    public Credentials withRetries(Retries other) {
        return new Credentials(http, keys, mask, other);
    }

    private Credential obtain(CredentialSource source, @Nullable RepoName repo, Permissions permissions)
            throws RunFailure {
        Credential credential = switch (source) {
            case CredentialSource.Token(String key) ->
                Credential.checked(TOKEN_USER, read(key), "the key " + key + " of agent-secrets");
            case CredentialSource.App app ->
                Credential.checked(
                        TOKEN_USER,
                        new GitHubApp(http, app).mint(read(app.key()), named(repo), permissions),
                        "the GitHub App's token");
            case CredentialSource.Broker broker -> exchange(broker, named(repo));
        };
        credential.spellings().forEach(mask::add);
        return credential;
    }

    private static RepoName named(@Nullable RepoName repo) throws RunFailure {
        if (repo == null) {
            throw new RunFailure("a broker or an App needs an owner/name, and the repository's URL has none");
        }
        return repo;
    }

    private String read(String key) throws RunFailure {
        try {
            return Text.secret(new String(
                            keys.read(key)
                                    .orElseThrow(() -> new Unauthorized(
                                            RunFailure.missingKey(key).reason())),
                            UTF_8))
                    .strip();
        } catch (IOException e) {
            throw new RunFailure("could not read the key " + key + " of agent-secrets", e);
        }
    }

    private Credential exchange(CredentialSource.Broker broker, RepoName repo) throws RunFailure {
        mask.add(broker.credential());
        Credential ours = Credential.checked("", broker.credential(), "the parameter git_credential");
        Reply reply = http.send(
                Request.post(broker.url(), Map.of("repo", repo.toString())).authorized(ours.bearer()));
        JsonNode answer = reply.expect("the credential broker refused " + repo);
        return Credential.checked(
                answer.path("username").asText(),
                answer.path("password").asText(""),
                "the credential broker's password");
    }
}

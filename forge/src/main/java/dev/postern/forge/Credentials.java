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
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a plan's credential source into a credential, and has every value that passes through masked. */
public final class Credentials {
    private final Http http;
    private final Path mountedSecrets;
    private final Mask mask;

    public Credentials(Http http, Path mountedSecrets, Mask mask) {
        this.http = http;
        this.mountedSecrets = mountedSecrets;
        this.mask = mask;
    }

    public Credential get(CredentialSource source, @Nullable RepoName repo) throws RunFailure {
        Credential credential = switch (source) {
            case CredentialSource.Token token -> read(token.key());
            case CredentialSource.Broker broker -> exchange(broker, repo);
        };
        mask.add(credential.password());
        mask.add(credential.encoded());
        return credential;
    }

    private Credential read(String key) throws RunFailure {
        try {
            String token = Text.secret(new String(Files.readAllBytes(mountedSecrets.resolve(key)), UTF_8))
                    .strip();
            return Credential.checked("x-access-token", token, "the key " + key + " of agent-secrets");
        } catch (NoSuchFileException _) {
            throw new RunFailure("the Secret agent-secrets is missing or has no key " + key);
        } catch (IOException e) {
            throw new RunFailure("could not read the key " + key + " of agent-secrets", e);
        }
    }

    private Credential exchange(CredentialSource.Broker broker, @Nullable RepoName repo) throws RunFailure {
        mask.add(broker.credential());
        if (repo == null) {
            throw new RunFailure("the credential broker needs an owner/name, and the repository's URL has none");
        }
        Credential ours = Credential.checked("", broker.credential(), "the parameter git_credential");
        Reply reply = http.send(
                Request.post(broker.url(), Map.of("repo", repo.toString())).authorized(ours.bearer()));
        JsonNode answer = reply.json();
        if (reply.status() != 200) {
            throw reply.failure("the credential broker refused " + repo);
        }
        return Credential.checked(
                answer.path("username").asText(),
                answer.path("password").asText(""),
                "the credential broker's password");
    }
}

package dev.postern.protocol.remote;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.net.URI;

/** Where init and the courier get a git credential. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(CredentialSource.Token.class),
    @JsonSubTypes.Type(CredentialSource.App.class),
    @JsonSubTypes.Type(CredentialSource.Broker.class)
})
public sealed interface CredentialSource {
    /** A key of {@code agent-secrets}, mounted as a file. */
    record Token(String key) implements CredentialSource {}

    /** An app that is installed on a forge and mints tokens. Its private key is a key of {@code agent-secrets}. */
    record App(String id, String key, String forgeKind, URI apiUrl) implements CredentialSource {}

    /** A service that exchanges the run's own credential for one to a repository. */
    record Broker(URI url, String credential) implements CredentialSource {
        @Override
        public String toString() {
            return "Broker[" + url + "]";
        }
    }
}

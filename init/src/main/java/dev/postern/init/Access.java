package dev.postern.init;

import dev.postern.forge.Credential;
import dev.postern.forge.Credentials;
import dev.postern.forge.GitServer;
import dev.postern.forge.Http;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A repository's present address, with a credential that the server has accepted, if it needs one. */
record Access(URI url, @Nullable Credential credential) {
    static Access to(Remote remote, Http http, Credentials credentials) throws RunFailure {
        if (remote.credential() == null) {
            return new Access(remote.url(), null);
        }
        Credential credential = credentials.get(remote.credential(), remote.name());
        return new Access(GitServer.locate(http, remote.url(), credential), credential);
    }

    /** Sends the credential to this URL alone. */
    Map<String, String> gitConfig() {
        return credential == null
                ? Map.of()
                : Map.of(
                        "http." + url + ".extraHeader",
                        "Authorization: " + credential.basic(),
                        "http." + url + ".followRedirects",
                        "false");
    }
}

package dev.postern.forge;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.RunFailure;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import java.net.URI;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Requests to git's smart HTTP protocol, which is the same on every forge. */
public final class GitHttpEndpoint {
    private static final String DISCOVERY = "/info/refs?service=git-upload-pack";

    private GitHttpEndpoint() {}

    /** Starts a push without sending anything, which tests the credential. Returns the repository's branches. */
    public static Set<String> branchesForPush(ForgeHttpClient http, URI repository, Credential credential)
            throws RunFailure {
        ForgeResponse response =
                http.send(ForgeRequest.get(URI.create(repository + "/info/refs?service=git-receive-pack"))
                        .with("User-Agent", "git/postern")
                        .authorized(credential.basic()));
        if (!response.ok()) {
            throw response.failure("the credential may not push to " + repository);
        }
        return Pattern.compile(" refs/heads/([^\\x00\\n]+)")
                .matcher(response.body())
                .results()
                .map(ref -> ref.group(1))
                .collect(toSet());
    }

    /**
     * Tries the credential, and finds where a renamed repository now is. Git and JGit would send the credential
     * along with any redirect, so they are given this address and told to follow none.
     */
    public static URI locate(ForgeHttpClient http, URI repository, @Nullable Credential credential) throws RunFailure {
        ForgeRequest request = ForgeRequest.get(URI.create(repository + DISCOVERY))
                .with("User-Agent", "git/postern")
                .with("Git-Protocol", "version=2");
        ForgeResponse response = http.send(credential == null ? request : request.authorized(credential.basic()));
        String found = response.url().toString();
        if (response.ok() && found.endsWith(DISCOVERY)) {
            return URI.create(found.substring(0, found.length() - DISCOVERY.length()));
        }
        throw response.failure(
                switch (response.status()) {
                    case 401, 403 -> "authentication failed for " + repository;
                    case 404 -> repository + " was not found, or the credential has no access to it";
                    default -> repository + " did not answer as a git repository";
                });
    }
}

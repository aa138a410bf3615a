package dev.postern.cli.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.RepoUrls;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The repository on the forge that a local clone came from.
 *
 * @param apiUrl null for a public service, whose API a recipe need not name
 */
record RemoteRepository(URI url, RepoName repo, @Nullable URI apiUrl) {

    /** @param address the remote's address as git has it, which can be an SSH address or hold a token */
    static RemoteRepository of(String address, @Nullable URI apiUrl) throws RunFailure {
        URI url;
        try {
            url = RepoUrls.parse(
                    "url", "the address of the remote", address.replaceFirst("^(https?://)[^/]*@", "$1"), apiUrl);
        } catch (Rejection e) {
            throw new RunFailure(e.getMessage() + ". Pass the repository's HTTPS URL with --url");
        }
        Optional<String> unsupported = ForgeKinds.unsupportedForgeAt(url);
        if (apiUrl == null && unsupported.isPresent()) {
            throw new RunFailure(
                    "the repository is on " + unsupported.get() + ", and Postern supports only GitHub and Gitea");
        }
        if (apiUrl == null && ForgeKinds.hostedApiUrl(url).isEmpty()) {
            throw new RunFailure("""
                    the repository is not on github.com, so name its forge's API with one of these flags:
                      --api-url %s    for Gitea or Forgejo
                      --api-url %s    for GitHub Enterprise Server""".formatted(url.resolve("../api/v1"), url.resolve("../api/v3")));
        }
        return new RemoteRepository(
                url,
                CloneUrls.lastTwoSegments(url)
                        .orElseThrow(() -> new RunFailure(url + " names no repository: it must end in /OWNER/NAME")),
                apiUrl);
    }

    String usualTokenKey() {
        return ForgeKinds.byApiUrl(apiUrl == null ? ForgeKinds.assumedApiUrl(url) : apiUrl)
                .usualTokenKey();
    }
}

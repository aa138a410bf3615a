package dev.postern.forge;

import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.util.Optional;

/** The pull requests of one repository. */
public interface Forge {
    /** An address that ends in {@code /api/v1} is Gitea or Forgejo; any other is GitHub or GitHub Enterprise. */
    static Forge of(Http http, URI apiUrl, RepoName repo, Credential credential) {
        String repoUrl = apiUrl + "/repos/" + repo;
        return apiUrl.getPath().endsWith("/api/v1")
                ? new Gitea(http, repoUrl, credential)
                : new GitHub(http, repoUrl, credential);
    }

    /** The URL of the open pull request with exactly this head and base. */
    Optional<String> findOpen(Comparison comparison) throws RunFailure;

    /** Returns the URL of the new pull request, or of the one that is already open. */
    String open(Comparison comparison, Proposal proposal) throws RunFailure;
}

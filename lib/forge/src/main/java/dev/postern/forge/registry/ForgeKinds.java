package dev.postern.forge.registry;

import dev.postern.forge.ForgeKind;
import dev.postern.forge.gitea.Gitea;
import dev.postern.forge.github.GitHub;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The supported kinds of forge, and how an address is matched to one. Nothing here sends a request. */
public final class ForgeKinds {
    /** A recipe that does not say otherwise means GitHub, whose API a proxy may serve at any address. */
    private static final ForgeKind DEFAULT = new GitHub();

    /** The first kind that recognizes an address is chosen. */
    private static final List<ForgeKind> ALL = List.of(new Gitea(), DEFAULT);

    /** The forges that people are likely to try, each with a pattern for its API's address and its usual hosts. */
    private static final Map<String, Pattern> UNSUPPORTED = Map.of(
            "GitLab", Pattern.compile("(?i).*/api/v4|https?://gitlab\\.[^/]+(/.*)?"),
            "Bitbucket", Pattern.compile("(?i).*/rest/api/[\\w.]+|https?://(api\\.)?bitbucket\\.[^/]+(/.*)?"),
            "Azure DevOps", Pattern.compile("(?i)https://(dev\\.azure|[\\w-]+\\.visualstudio)\\.com(/.*)?"));

    private ForgeKinds() {}

    public static ForgeKind byId(String id) {
        return ALL.stream()
                .filter(kind -> kind.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no forge kind " + id));
    }

    public static ForgeKind byApiUrl(URI apiUrl) {
        return ALL.stream().filter(kind -> kind.recognizes(apiUrl)).findFirst().orElse(DEFAULT);
    }

    /** Whether the address has the form of a supported forge's API. */
    public static boolean isRecognized(URI apiUrl) {
        return ALL.stream().anyMatch(kind -> kind.recognizes(apiUrl));
    }

    /** Returns the name of the unsupported forge that a repository or an API is on, as far as its address shows. */
    public static Optional<String> unsupportedForgeAt(URI address) {
        return UNSUPPORTED.entrySet().stream()
                .filter(forge -> forge.getValue().matcher(address.toString()).matches() && !isRecognized(address))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst();
    }

    /** Returns empty if the forge at this address cannot have a repository with this path. */
    public static Optional<ForgeRef> reference(URI apiUrl, String repoPath) {
        ForgeKind kind = byApiUrl(apiUrl);
        return RepoName.parse(repoPath).filter(kind::accepts).map(repo -> new ForgeRef(kind.id(), apiUrl, repo));
    }

    /** Returns the API of the public service that hosts this repository; empty for any other server. */
    public static Optional<URI> hostedApiUrl(URI cloneUrl) {
        return ALL.stream()
                .flatMap(kind -> kind.hostedApiUrl(cloneUrl).stream())
                .findFirst();
    }

    /** Returns the API to assume for a repository whose recipe names none. */
    public static URI assumedApiUrl(URI cloneUrl) {
        return hostedApiUrl(cloneUrl).orElseGet(() -> GitHub.enterpriseApiUrl(cloneUrl));
    }

    /** Returns the clone URL for a bare {@code owner/name}; empty for any other text. */
    public static Optional<URI> expandShorthand(String text) {
        return RepoName.parse(text.replaceFirst("\\.git$", ""))
                .filter(DEFAULT::accepts)
                .map(GitHub::publicCloneUrl);
    }
}

package dev.postern.forge.github;

import dev.postern.common.net.Origin;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.Forge;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.ForgeUser;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PushRejection;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.auth.AppTokens;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestUser;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** GitHub and GitHub Enterprise. */
public final class GitHub implements ForgeKind {
    private static final String PUBLIC_HOST = "github.com";
    private static final URI PUBLIC_API = URI.create("https://api.github.com");
    private static final String ENTERPRISE_API_PATH = "/api/v3";

    /** GitHub Enterprise Cloud with data residency. */
    private static final String GHE_COM_HOST = "[\\w-]+\\.ghe\\.com";

    public static URI publicCloneUrl(RepoName repo) {
        return URI.create("https://" + PUBLIC_HOST + "/" + repo + ".git");
    }

    /** Returns where the API is if this repository is on a GitHub Enterprise Server. */
    public static URI enterpriseApiUrl(URI cloneUrl) {
        return cloneUrl.resolve(ENTERPRISE_API_PATH);
    }

    @Override
    public String id() {
        return "github";
    }

    @Override
    public String displayName() {
        return "GitHub";
    }

    @Override
    public String usualTokenKey() {
        return "GH_TOKEN_APP";
    }

    @Override
    public boolean recognizes(URI apiUrl) {
        return apiUrl.equals(PUBLIC_API)
                || Origin.of(apiUrl).host().matches("api\\." + GHE_COM_HOST)
                || apiUrl.getPath().endsWith(ENTERPRISE_API_PATH);
    }

    @Override
    public Optional<URI> hostedApiUrl(URI cloneUrl) {
        String host = Origin.of(cloneUrl).host();
        return host.equals(PUBLIC_HOST) || host.matches(GHE_COM_HOST)
                ? Optional.of(URI.create("https://api." + host))
                : Optional.empty();
    }

    @Override
    public Optional<RepoName> repoOf(URI cloneUrl, URI apiUrl) {
        return CloneUrls.lastTwoSegments(cloneUrl);
    }

    @Override
    public boolean accepts(RepoName repo) {
        return !repo.hasNestedOwner();
    }

    @Override
    public boolean needsWorkflowPermission(String path) {
        return path.startsWith(".github/workflows/");
    }

    @Override
    public PushRejection classifyPushRejection(String message) {
        if (message.contains("Unable to determine if workflow")) {
            return PushRejection.WORKFLOWS_UNDECIDED;
        }
        if (message.contains("to create or update workflow")) {
            return PushRejection.WORKFLOWS_FORBIDDEN;
        }
        return message.contains("fatal error in commit_refs") || message.contains("Internal Server Error")
                ? PushRejection.TRANSIENT
                : PushRejection.FINAL;
    }

    @Override
    public Optional<AppTokens.Factory> apps() {
        return Optional.of(GitHubApp::new);
    }

    @Override
    public boolean hasRateLimits() {
        return true;
    }

    @Override
    public RepoDirectory directory(ForgeHttpClient http, ForgeRef owner, CredentialSession session) {
        return new GitHubDirectory(
                RestApi.polling(http, new GitHubDialect(), owner, session), () -> session.use(GitHub::isOfApp));
    }

    private static boolean isOfApp(Credential credential) {
        return credential.password().startsWith("ghs_");
    }

    @Override
    public String webUrl(URI apiUrl) {
        String address = apiUrl.toString();
        return address.endsWith(ENTERPRISE_API_PATH)
                ? address.replaceFirst(ENTERPRISE_API_PATH + "$", "")
                : address.replaceFirst("://api\\.", "://");
    }

    /** No narrower scope lists private repositories. A GitHub App ignores it, and gets only its own permissions. */
    @Override
    public List<String> signInScopes() {
        return List.of("repo");
    }

    @Override
    public ForgeUser user(ForgeHttpClient http, ForgeRef all, Credential credential) {
        return new RestUser(RestApi.using(http, new GitHubDialect(), all, credential));
    }

    @Override
    public Forge forge(ForgeHttpClient http, ForgeRef ref, Credential credential) {
        return new GitHubForge(RestApi.using(http, new GitHubDialect(), ref, credential), isOfApp(credential));
    }

    @Override
    public IssueTracker issueTracker(ForgeHttpClient http, ForgeRef ref, CredentialSession session) {
        return new GitHubTracker(RestApi.polling(http, new GitHubDialect(), ref, session));
    }
}

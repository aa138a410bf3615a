package dev.postern.forge.gitea;

import dev.postern.forge.CloneUrls;
import dev.postern.forge.Forge;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.ForgeUser;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.RepoDirectory;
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

/** Gitea and Forgejo. */
public final class Gitea implements ForgeKind {
    private static final String API_PATH = "/api/v1";

    @Override
    public String id() {
        return "gitea";
    }

    @Override
    public String displayName() {
        return "Gitea";
    }

    @Override
    public String usualTokenKey() {
        return "GITEA_TOKEN";
    }

    @Override
    public boolean recognizes(URI apiUrl) {
        return apiUrl.getPath().endsWith(API_PATH);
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
    public RepoDirectory directory(ForgeHttpClient http, ForgeRef owner, CredentialSession session) {
        return new GiteaDirectory(RestApi.polling(http, new GiteaDialect(), owner, session));
    }

    @Override
    public String webUrl(URI apiUrl) {
        return apiUrl.toString().replaceFirst(API_PATH + "$", "");
    }

    @Override
    public List<String> signInScopes() {
        return List.of("read:user", "read:repository");
    }

    @Override
    public ForgeUser user(ForgeHttpClient http, ForgeRef all, Credential credential) {
        return new RestUser(RestApi.using(http, new GiteaDialect(), all, credential));
    }

    @Override
    public Forge forge(ForgeHttpClient http, ForgeRef ref, Credential credential) {
        return new GiteaForge(RestApi.using(http, new GiteaDialect(), ref, credential));
    }

    @Override
    public IssueTracker issueTracker(ForgeHttpClient http, ForgeRef ref, CredentialSession session) {
        return new GiteaTracker(RestApi.polling(http, new GiteaDialect(), ref, session));
    }
}

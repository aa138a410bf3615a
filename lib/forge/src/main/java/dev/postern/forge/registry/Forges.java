package dev.postern.forge.registry;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.forge.Forge;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.auth.AppTokens;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;

/** Creates the clients for a forge of any kind. */
public final class Forges {
    private Forges() {}

    public static Forge forge(ForgeHttpClient http, ForgeRef ref, Credential credential) {
        return ForgeKinds.byId(ref.kind()).forge(http, ref, credential);
    }

    /** The tracker remembers ETags, so keep it between polls. */
    public static IssueTracker issueTracker(ForgeHttpClient http, ForgeRef ref, CredentialSession session) {
        return ForgeKinds.byId(ref.kind()).issueTracker(http, ref, session);
    }

    /** The directory remembers ETags, so keep it between polls. */
    public static RepoDirectory directory(ForgeHttpClient http, ForgeRef owner, CredentialSession session) {
        return ForgeKinds.byId(owner.kind()).directory(http, owner, session);
    }

    public static CredentialProvider credentials(
            ForgeHttpClient http, SecretReader keys, SecretMasker masker, Retries retries) {
        return new CredentialProvider(http, Forges::appTokens, keys, masker, retries);
    }

    /** The planner rejects an app on a forge that has none. */
    private static AppTokens appTokens(ForgeHttpClient http, CredentialSource.App app) {
        return ForgeKinds.byId(app.forgeKind()).apps().orElseThrow().create(http, app);
    }
}

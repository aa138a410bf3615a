package dev.postern.planner.validate;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.DeliverySpec;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.remote.CredentialSource;

/** The rules for signing commits. {@link CredentialRules} keeps the key from untrusted code. */
final class SigningRules {
    private static final String WITH_APP = "delivery.signWithApp";

    private SigningRules() {}

    static void check(DeliverySpec delivery, ResolvedRecipe resolved, Problems problems) {
        if (delivery.signWithApp()) {
            checkApp(delivery, resolved, problems);
        }
        String key = delivery.signingKey();
        boolean leavesCourier = key != null
                && (resolved.gitKeys().contains(key)
                        || RunContainers.all().stream()
                                .filter(container -> !container.name().equals(RunContainers.COURIER))
                                .anyMatch(container ->
                                        container.secretKeys(resolved).contains(key)));
        if (leavesCourier && !problems.has(Reason.CREDENTIAL_MAPPED)) {
            problems.add(
                    Reason.CREDENTIAL_MAPPED,
                    "delivery.signingKey",
                    "the signing key " + key
                            + " is also used as another credential, but only the courier may hold it: give it a key of its own");
        }
    }

    private static void checkApp(DeliverySpec delivery, ResolvedRecipe resolved, Problems problems) {
        if (delivery.author() != null || delivery.signingKey() != null) {
            problems.add(
                    Reason.INVALID_SIGNING,
                    WITH_APP,
                    "GitHub signs only commits whose author is the App, so signWithApp cannot be combined with "
                            + (delivery.author() == null ? "signingKey" : "author") + ": remove one of them");
        } else if (!problems.hasAt("resources.repos")
                && resolved.repos().stream()
                        .limit(1)
                        .anyMatch(repo -> repo.remote().credential() instanceof CredentialSource.Token)) {
            problems.add(
                    Reason.INVALID_SIGNING,
                    WITH_APP,
                    "signWithApp needs the token of a GitHub App: set github_app on the first repo, or use signingKey");
        }
    }
}

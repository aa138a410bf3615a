package dev.postern.planner.validate;

import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.planner.container.RunContainers;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.planner.run.ResolvedRecipe;
import java.util.Set;

/** Keeps the secrets of the namespace's webhooks out of every container of a run. Only the operator needs them. */
public final class WebhookKeyRules {
    private WebhookKeyRules() {}

    /** @param keys the keys of {@code agent-secrets} that spawners name in {@code issues.webhook.secretRef} */
    public static void check(ResolvedRecipe recipe, Set<String> keys, Problems problems) {
        if (keys.isEmpty()) {
            return;
        }
        RunContainers.all().stream()
                .flatMap(container -> container.secretKeys(recipe).stream())
                .filter(keys::contains)
                .forEach(key -> problems.add(usedByRecipe(key)));
        recipe.station().secretUses().stream()
                .filter(use -> use.readsAnyOf(Api.SECRET, keys))
                .forEach(use -> problems.add(
                        Reason.CREDENTIAL_ROUTE,
                        use.field(),
                        "the Station's " + use.description() + " would expose the secret of a spawner's webhook in "
                                + Api.SECRET + ": select only other keys of that Secret, or use another Secret"));
    }

    /** The operator would itself send this credential to the server that the recipe names. */
    public static void check(ForgeTarget target, Set<String> keys) throws Rejection {
        String key = target.toStatus().secretKey();
        if (key != null && keys.contains(key)) {
            throw new Rejection(usedByRecipe(key));
        }
    }

    private static Problem usedByRecipe(String key) {
        return new Problem(
                Reason.CREDENTIAL_MAPPED,
                "resources",
                "the recipe uses the key " + key
                        + ", which is the secret of a spawner's webhook: give each a key of its own");
    }
}

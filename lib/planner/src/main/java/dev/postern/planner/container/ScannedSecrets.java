package dev.postern.planner.container;

import dev.postern.crds.Api;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.protocol.plan.PodPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every secret of a run. The courier mounts them only to refuse a commit that contains one of their values. */
final class ScannedSecrets {
    private ScannedSecrets() {}

    static List<Mount> mounts(ResolvedRecipe recipe) {
        List<Mount> mounts = new ArrayList<>();
        keysBySecret(recipe)
                .forEach((secret, keys) -> mounts.add(Mount.secret(
                        "postern-scanned-" + mounts.size(),
                        secret,
                        keys,
                        PodPaths.POD.scannedSecrets().resolve(secret))));
        return mounts;
    }

    /** An empty set stands for all keys. Absent containers count too: a redelivery has no agent, but its work came from one. */
    private static Map<String, Set<String>> keysBySecret(ResolvedRecipe recipe) {
        Set<String> ofRecipe = new TreeSet<>(recipe.gitKeys());
        RunContainers.all().forEach(container -> ofRecipe.addAll(container.secretKeys(recipe)));
        Map<String, Set<String>> keys = new TreeMap<>();
        if (!ofRecipe.isEmpty()) {
            keys.put(Api.SECRET, ofRecipe);
        }
        recipe.station()
                .secretUses()
                .forEach(use -> keys.merge(use.secret(), new TreeSet<>(use.keys()), ScannedSecrets::union));
        return keys;
    }

    private static Set<String> union(Set<String> some, Set<String> more) {
        return some.isEmpty() || more.isEmpty()
                ? Set.of()
                : Stream.concat(some.stream(), more.stream()).collect(Collectors.toCollection(TreeSet::new));
    }
}

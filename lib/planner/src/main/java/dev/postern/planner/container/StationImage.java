package dev.postern.planner.container;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Api;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.run.StationVolumes;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.plan.PodPaths;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the two containers that run the Station's image have in common. */
final class StationImage {
    private static final String PASSWD = "passwd";

    private StationImage() {}

    static Container template(ResolvedRecipe recipe) {
        ContainerBuilder container = recipe.station().agent().edit().withWorkingDir(null);
        if (OptionalText.of(container.getImage()).isEmpty()) {
            container
                    .withImage(recipe.settings().image())
                    .withImagePullPolicy(recipe.settings().imagePullPolicy());
        }
        return container.build();
    }

    static List<String> command(ResolvedRecipe recipe) {
        Path runtime =
                (recipe.usesAgentImage() ? PodPaths.POD.installation() : PodPaths.POD.stage()).resolve("runtime");
        return List.of(runtime + "/busybox", "sh", runtime + "/supervise");
    }

    /**
     * Java and ssh take the home folder from this file and not from HOME, and the image's own would be read-only. A platform
     * that chooses the user also adds it to the file, unless something is mounted there.
     */
    static Optional<PlanFile> passwd(ResolvedStation station) {
        return Optional.ofNullable(station.uid())
                .map(uid -> "root:x:0:0:root:/root:/bin/sh\nagent:x:" + uid + ":"
                        + requireNonNullElse(station.gid(), 0L) + ":agent:" + StationVolumes.HOME + ":/bin/sh\n")
                .map(text -> new PlanFile(PASSWD, text, PASSWD));
    }

    static List<Mount> mounts(RunContainer container, ResolvedStation station) {
        return Stream.concat(
                        passwd(station).map(_ -> Mount.planFileAt(container, PASSWD, Path.of("/etc/passwd"))).stream(),
                        Stream.of(InitContainer.stage().readOnly()))
                .toList();
    }

    /** @param secretKeys the keys of {@code agent-secrets} to pass as variables */
    static List<EnvVar> env(List<EnvVar> ofStation, List<String> secretKeys) {
        List<EnvVar> variables = new ArrayList<>(ofStation);
        if (variables.stream().noneMatch(variable -> "HOME".equals(variable.getName()))) {
            variables.addFirst(new EnvVar("HOME", StationVolumes.HOME.toString(), null));
        }
        secretKeys.forEach(
                key -> variables.add(fromSecret(EnvironmentPlan.SECRET_VARIABLE_PREFIX + key, Api.SECRET, key)));
        return variables;
    }

    /** The reference is optional, so that the container can report which key is missing. */
    static EnvVar fromSecret(String name, String secret, String key) {
        return new EnvVarBuilder()
                .withName(name)
                .withNewValueFrom()
                .withNewSecretKeyRef(key, secret, true)
                .endValueFrom()
                .build();
    }
}

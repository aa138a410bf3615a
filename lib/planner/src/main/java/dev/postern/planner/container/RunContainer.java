package dev.postern.planner.container;

import dev.postern.crds.Reason;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Duration;
import java.util.List;

/**
 * Everything that Postern knows about one container of a run pod. To add a container, implement this and list it in
 * {@link RunContainers}.
 */
public interface RunContainer {

    enum Role {
        /** It runs to its end before any other container starts. */
        INIT,
        /** It runs beside the agent, which does not start without it. */
        SUPPORT,
        /** It takes the place of the Station's container of the same name. */
        AGENT
    }

    String name();

    Role role();

    /** The reason that an Agent fails with when this container does. */
    Reason failureReason();

    /** Whether the plugin shows this container's log when it follows a run. */
    boolean hasLogForUsers();

    /** Whether it uploads its log while it runs, and so gets a token. */
    default boolean uploadsToArchive() {
        return false;
    }

    boolean isPartOf(ResolvedRun run);

    /** The files that only this container mounts from the run's plan Secret. */
    List<PlanFile> planFiles(ResolvedRun run);

    List<String> command(ResolvedRun run);

    default List<String> args() {
        return List.of();
    }

    /** Every mount but that of its plan files, which each container gets. */
    List<Mount> mounts(ResolvedRun run);

    /**
     * No text of a recipe or an Agent may go here, since the kubelet would expand {@code $(VAR)} in it.
     *
     * @param planSecret the name of the run's plan Secret
     */
    List<EnvVar> env(ResolvedRun run, String planSecret);

    /** The keys of {@code agent-secrets} that this container gets. */
    List<String> secretKeys(ResolvedRecipe recipe);

    /** Those of its keys that it passes on to untrusted code. No protected credential may be among them. */
    default List<ExposedKey> exposedKeys(ResolvedRecipe recipe) {
        return List.of();
    }

    ResourceRequirements resources(ResolvedRecipe recipe);

    /** How much time this container adds to the pod's deadline. */
    Duration timeAllowed(ResolvedRecipe recipe);

    /** The container to start from, which has at least an image. By default that is Postern's own. */
    default Container template(ResolvedRecipe recipe) {
        return new ContainerBuilder()
                .withImage(recipe.settings().image())
                .withImagePullPolicy(recipe.settings().imagePullPolicy())
                .build();
    }
}

package dev.postern.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognizes the objects that Argo CD, Flux or Helm would apply again if they were deleted. */
public final class GitOpsOwnership {
    private static final Pattern TRACKING_KEY = Pattern.compile(
            "argocd\\.argoproj\\.io/.*|(kustomize|helm)\\.toolkit\\.fluxcd\\.io/.*|meta\\.helm\\.sh/.*|app\\.kubernetes\\.io/instance");
    private static final Pattern MANAGER = Pattern.compile("argocd.*|kustomize-controller|helm.*");

    private GitOpsOwnership() {}

    public static boolean manages(HasMetadata resource) {
        ObjectMeta metadata = resource.getMetadata();
        return Stream.concat(metadata.getLabels().keySet().stream(), metadata.getAnnotations().keySet().stream())
                        .anyMatch(TRACKING_KEY.asMatchPredicate())
                || "Helm".equals(metadata.getLabels().get("app.kubernetes.io/managed-by"))
                || metadata.getManagedFields().stream()
                        .map(ManagedFieldsEntry::getManager)
                        .anyMatch(GitOpsOwnership::isManager);
    }

    static boolean isManager(@Nullable String name) {
        return name != null && MANAGER.matcher(name).matches();
    }
}

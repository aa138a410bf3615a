package dev.postern.operator.agent.diagnosis;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Why the kubelet cannot start a container. The kubelet keeps trying, and many errors are transient, so only a known error fails the run.
 *
 * @param reason the kubelet's reason, such as {@code ErrImagePull}
 */
record StartError(String container, String image, String reason, String cause) {
    /** Long enough for the kubelet's second attempt. */
    private static final Duration TWO_ATTEMPTS = Duration.ofSeconds(15);

    private static final Duration THREE_ATTEMPTS = Duration.ofSeconds(40);

    private static final Set<String> FINAL_REASONS =
            Set.of("InvalidImageName", "ErrImageNeverPull", "SignatureValidationFailed");
    private static final Set<String> PULL_REASONS =
            Set.of("ErrImagePull", "ImagePullBackOff", "RegistryUnavailable", "ImageInspectError");
    private static final Set<String> CREATE_REASONS = Set.of("CreateContainerConfigError", "CreateContainerError");

    /** A message can list the errors of several mirrors or credentials, and then one of these outweighs the others. */
    private static final Pattern TRANSIENT = Pattern.compile(
            "(?i)QPS exceeded|too ?many ?requests|Internal Server Error|Bad Gateway|Service Unavailable|time-?out|timed out|deadline exceeded|connection reset|\\bEOF");

    private static final Pattern FINAL = Pattern.compile(
            "(?i)not found|manifest unknown|name unknown|no image found in manifest|couldn't find key|runAsNonRoot|breaks non-root policy");

    /** These are usually a mistake in the image's name or its pull secret, but a registry or a node can cause them too. */
    private static final Pattern LIKELY_FINAL = Pattern.compile(
            "(?i)denied|unauthorized|403 Forbidden|no basic auth credentials|connection refused|no such host|x509:");

    static Optional<StartError> of(ContainerStatus status) {
        return Optional.ofNullable(status.getState().getWaiting())
                .map(waiting -> new StartError(
                        status.getName(),
                        requireNonNullElse(status.getImage(), ""),
                        requireNonNullElse(waiting.getReason(), ""),
                        requireNonNullElse(waiting.getMessage(), "")))
                .filter(error -> error.isAboutImage() || CREATE_REASONS.contains(error.reason()));
    }

    private boolean isAboutImage() {
        return FINAL_REASONS.contains(reason) || PULL_REASONS.contains(reason);
    }

    /** Before Kubernetes 1.32, only the pod's Events say why an image is being backed off from. */
    boolean lacksCause() {
        return cause.matches("Back-off pulling image \"[^\"]*\"");
    }

    StartError withCause(String other) {
        return new StartError(container, image, reason, other);
    }

    /** Returns how long the error may last before the run fails, or empty if it may be transient. */
    Optional<Duration> timeLimit() {
        // The image's name is repeated in the message, and may contain any of the words.
        String text = cause.replaceAll("\"[^\"]*\"", "").replace(image, "");
        if (FINAL_REASONS.contains(reason)) {
            return Optional.of(TWO_ATTEMPTS);
        }
        if (TRANSIENT.matcher(text).find()) {
            return Optional.empty();
        }
        if (FINAL.matcher(text).find()) {
            return Optional.of(TWO_ATTEMPTS);
        }
        return isAboutImage() && LIKELY_FINAL.matcher(text).find() ? Optional.of(THREE_ATTEMPTS) : Optional.empty();
    }

    String message() {
        return isAboutImage()
                ? "the image " + image + " of the container " + container + " cannot be pulled (" + reason + "): "
                        + cause
                : "the container " + container + " cannot start (" + reason + "): " + cause;
    }

    String advice() {
        if (isAboutImage()) {
            return "check the image's name and its pull secret";
        }
        return cause.contains("runAs")
                ? "set runAsUser in the Station's template"
                : "check the Secrets and ConfigMaps that the container refers to";
    }
}

package dev.postern.protocol.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that init puts into the workspace for the agent.
 *
 * @param attachments in the order in which the prompt numbers them
 */
public record InputPlan(List<File> files, List<Attachment> attachments) {
    public static final InputPlan NONE = new InputPlan(List.of(), List.of());

    public static final int MAX_ATTACHMENTS = 20;

    /** The folder for attachments, relative to that of the inputs. */
    public static final String ATTACHMENTS = "attachments";

    /**
     * @param path relative to the folder of the inputs
     * @param configMap null for a file that is in the plan, in Base64
     * @param key its name in the ConfigMap or in the plan
     */
    public record File(String path, @Nullable String configMap, String key) {}

    /**
     * @param id how the forge names the file
     * @param issue the issue or pull request on which it is shown
     * @param comment the comment that shows it, or 0 for the description
     */
    public record Attachment(String id, long issue, long comment) {}
}

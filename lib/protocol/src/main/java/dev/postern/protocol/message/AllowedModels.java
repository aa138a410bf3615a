package dev.postern.protocol.message;

/**
 * Regular expressions for the ids of the models that a run may call.
 *
 * @param own the run's model
 * @param helpers those that its CLI calls besides, which the run can do without
 */
public record AllowedModels(String own, String helpers) {
    /** The helpers' expression matches nothing. */
    public static AllowedModels only(String own) {
        return new AllowedModels(own, "(?!)");
    }
}

package dev.postern.protocol.message;

import org.jspecify.annotations.Nullable;

/**
 * Init's termination message, which the operator puts into the Agent's status.
 *
 * @param head the branch that init chose
 * @param base the base branch, with HEAD resolved; null from an init container of an earlier release
 * @param repositoryId the forge's id of the repository that gets the pull request; null if the forge was not asked, or did not say
 */
public record CloneReport(
        String head, @Nullable String base, @Nullable String repositoryId) {}

package dev.postern.courier.publish;

import dev.postern.forge.PullRequestContent;
import dev.postern.protocol.event.ChangeSummary;

/**
 * Work that has passed the policy. The {@link Publisher} accepts nothing else.
 *
 * @param omissions the part of the body that names what the pull request lacks; empty if it lacks nothing
 */
public record ApprovedChange(
        ChangeSummary change, PullRequestContent pullRequest, String omissions, boolean touchesWorkflows) {}

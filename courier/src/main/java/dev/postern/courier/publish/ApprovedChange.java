package dev.postern.courier.publish;

import dev.postern.forge.PullRequestContent;
import dev.postern.protocol.event.ChangeSummary;

/**
 * Work that has passed the policy. The {@link Publisher} accepts nothing else.
 *
 * @param note what to add to a pull request that was already open; may be empty
 */
public record ApprovedChange(
        ChangeSummary change, PullRequestContent pullRequest, String note, boolean touchesWorkflows) {}

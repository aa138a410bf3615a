package dev.postern.courier.publish;

import dev.postern.courier.description.PullRequestText;
import dev.postern.courier.policy.CommitRange;
import dev.postern.protocol.event.ChangeSummary;

/**
 * Work that has passed the policy. The {@link Publisher} accepts nothing else.
 *
 * @param range the work as the agent submitted it, before its commits were rewritten
 * @param content the same for two submissions unless they differ in a file, or in the message of a commit that changes one
 */
public record ApprovedChange(
        ChangeSummary change, CommitRange range, String content, PullRequestText text, boolean touchesWorkflows) {}

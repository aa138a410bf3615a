/** Runs each AgentCampaign: selects its repositories, starts their runs, and follows their pull requests. */
@NullMarked
package dev.postern.operator.campaign;

import org.jspecify.annotations.NullMarked;

/** The AgentCampaign, and the slices that store its progress. */
@NullMarked
package dev.postern.crds.campaign;

import org.jspecify.annotations.NullMarked;

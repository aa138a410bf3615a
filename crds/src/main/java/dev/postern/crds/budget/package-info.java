/** The AgentBudget. */
@NullMarked
package dev.postern.crds.budget;

import org.jspecify.annotations.NullMarked;

/** Deletes finished Agents that are past their Station's history limits. */
@NullMarked
package dev.postern.operator.agent.history;

import org.jspecify.annotations.NullMarked;

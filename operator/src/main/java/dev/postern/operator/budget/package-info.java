/** Reserves the cost of runs in their AgentBudgets, and settles it when they end. */
@NullMarked
package dev.postern.operator.budget;

import org.jspecify.annotations.NullMarked;

/** Merges an Agent, its recipe, its Station and the chart's settings into one resolved run. */
@NullMarked
package dev.postern.planner.resolve;

import org.jspecify.annotations.NullMarked;

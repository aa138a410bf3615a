/** Merges an Agent, its recipe, its Station and the chart into one resolved run, and reports each value that it cannot read. */
@NullMarked
package dev.postern.planner.resolve;

import org.jspecify.annotations.NullMarked;

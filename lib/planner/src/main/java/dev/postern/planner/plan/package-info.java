/** Writes the plan of each container from a resolved run. Nothing here can refuse a run. */
@NullMarked
package dev.postern.planner.plan;

import org.jspecify.annotations.NullMarked;

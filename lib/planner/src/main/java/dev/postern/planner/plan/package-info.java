/** Writes the plan of each container from a resolved run. Nothing here can reject a run. */
@NullMarked
package dev.postern.planner.plan;

import org.jspecify.annotations.NullMarked;

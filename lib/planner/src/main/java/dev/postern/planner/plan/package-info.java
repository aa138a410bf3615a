/** Builds the plan of each container from a resolved run. */
@NullMarked
package dev.postern.planner.plan;

import org.jspecify.annotations.NullMarked;

/** Describes why an object or a run is refused. */
@NullMarked
package dev.postern.planner.problem;

import org.jspecify.annotations.NullMarked;

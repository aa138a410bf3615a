/** Describes why an object or a run is rejected. */
@NullMarked
package dev.postern.planner.problem;

import org.jspecify.annotations.NullMarked;

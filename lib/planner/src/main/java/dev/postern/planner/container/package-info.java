/** Describes each container of a run pod, and lists them in order. */
@NullMarked
package dev.postern.planner.container;

import org.jspecify.annotations.NullMarked;

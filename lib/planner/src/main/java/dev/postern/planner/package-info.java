/** Turns an Agent into the objects that start its run, with no access to a cluster. Start at {@link dev.postern.planner.Planner}. */
@NullMarked
package dev.postern.planner;

import org.jspecify.annotations.NullMarked;

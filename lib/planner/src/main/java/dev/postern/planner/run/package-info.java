/** The resolved run: the only input of the plans and the pod. */
@NullMarked
package dev.postern.planner.run;

import org.jspecify.annotations.NullMarked;

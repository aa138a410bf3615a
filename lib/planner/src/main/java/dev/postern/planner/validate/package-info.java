/** Finds the problems that stop a run before it starts. */
@NullMarked
package dev.postern.planner.validate;

import org.jspecify.annotations.NullMarked;

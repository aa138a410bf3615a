/** Finds the Station, the recipe and the kept work that an Agent refers to. */
@NullMarked
package dev.postern.planner.request;

import org.jspecify.annotations.NullMarked;

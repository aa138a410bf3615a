/** Turns an Agent into the objects that start its run. Nothing here talks to a cluster. */
@NullMarked
package dev.postern.planner;

import org.jspecify.annotations.NullMarked;

/** Sends a container's events to the recipe's sinks, without ever holding the run up. */
@NullMarked
package dev.postern.sinks;

import org.jspecify.annotations.NullMarked;

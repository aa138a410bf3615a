/** Writes a container's events to its log, and sends them to the recipe's sinks without ever delaying the run. */
@NullMarked
package dev.postern.sinks;

import org.jspecify.annotations.NullMarked;

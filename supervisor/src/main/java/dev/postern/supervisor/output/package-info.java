/** Passes the agent's output on to the log and the sinks, and validates its result. */
@NullMarked
package dev.postern.supervisor.output;

import org.jspecify.annotations.NullMarked;

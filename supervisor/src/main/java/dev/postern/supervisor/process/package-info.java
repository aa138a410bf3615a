/** Starts the agent's process with its environment, and ends all that it started. */
@NullMarked
package dev.postern.supervisor.process;

import org.jspecify.annotations.NullMarked;

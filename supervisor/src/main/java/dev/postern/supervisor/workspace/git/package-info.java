/** Reads a clone that the agent has changed, without running any of its hooks or filters. */
@NullMarked
package dev.postern.supervisor.workspace.git;

import org.jspecify.annotations.NullMarked;

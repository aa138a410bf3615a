/** Finds the agent's commits, and groups them into lines of work. */
@NullMarked
package dev.postern.supervisor.workspace.commits;

import org.jspecify.annotations.NullMarked;

/** Finds what the agent left uncommitted, and its changes in other repositories. */
@NullMarked
package dev.postern.supervisor.workspace.edits;

import org.jspecify.annotations.NullMarked;

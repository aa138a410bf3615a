/** Finds the agent's work in the clones, and bundles it for the courier. */
@NullMarked
package dev.postern.supervisor.workspace;

import org.jspecify.annotations.NullMarked;

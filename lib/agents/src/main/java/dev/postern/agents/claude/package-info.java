/** Claude Code. */
@NullMarked
package dev.postern.agents.claude;

import org.jspecify.annotations.NullMarked;

/** The opencode CLI. */
@NullMarked
package dev.postern.agents.opencode;

import org.jspecify.annotations.NullMarked;

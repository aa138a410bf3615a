/** Codex. */
@NullMarked
package dev.postern.agents.codex;

import org.jspecify.annotations.NullMarked;

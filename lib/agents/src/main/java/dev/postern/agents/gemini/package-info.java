/** Gemini CLI. */
@NullMarked
package dev.postern.agents.gemini;

import org.jspecify.annotations.NullMarked;

/** The commands that a recipe runs besides the agent, and their environment. */
@NullMarked
package dev.postern.protocol.command;

import org.jspecify.annotations.NullMarked;

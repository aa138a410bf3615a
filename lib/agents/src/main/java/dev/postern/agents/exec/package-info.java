/** The model {@code exec}, which runs the recipe's own command in place of an agent CLI. */
@NullMarked
package dev.postern.agents.exec;

import org.jspecify.annotations.NullMarked;

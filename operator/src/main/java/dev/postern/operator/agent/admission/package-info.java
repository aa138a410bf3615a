/** Decides which Agent starts next on a Station. */
@NullMarked
package dev.postern.operator.agent.admission;

import org.jspecify.annotations.NullMarked;

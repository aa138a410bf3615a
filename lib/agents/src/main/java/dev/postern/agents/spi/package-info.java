/** The interface that each agent CLI implements, and the types that it takes and returns. */
@NullMarked
package dev.postern.agents.spi;

import org.jspecify.annotations.NullMarked;

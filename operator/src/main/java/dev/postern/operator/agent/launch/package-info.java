/** Takes an Agent from its spec to its plan Secret and its Job. */
@NullMarked
package dev.postern.operator.agent.launch;

import org.jspecify.annotations.NullMarked;

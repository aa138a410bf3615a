/** Writes an Agent's status, Events and metrics. */
@NullMarked
package dev.postern.operator.agent.status;

import org.jspecify.annotations.NullMarked;

/** Reconciles AgentDefinitions, which the manual calls recipes. */
@NullMarked
package dev.postern.operator.definition;

import org.jspecify.annotations.NullMarked;

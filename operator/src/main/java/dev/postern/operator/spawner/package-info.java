/** Reconciles AgentSpawners by running their triggers, and holds what all triggers share. */
@NullMarked
package dev.postern.operator.spawner;

import org.jspecify.annotations.NullMarked;

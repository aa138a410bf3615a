/** Reconciles AgentSpawners: starts Agents on a schedule and for labelled issues, and tells the issues how they ended. */
@NullMarked
package dev.postern.operator.spawner;

import org.jspecify.annotations.NullMarked;

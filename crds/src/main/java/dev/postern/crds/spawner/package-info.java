/** The AgentSpawner, which creates Agents. */
@NullMarked
package dev.postern.crds.spawner;

import org.jspecify.annotations.NullMarked;

/** The status that AgentDefinitions and Stations share. */
@NullMarked
package dev.postern.operator.readiness;

import org.jspecify.annotations.NullMarked;

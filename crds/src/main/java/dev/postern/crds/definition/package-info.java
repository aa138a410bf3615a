/** The AgentDefinition, which the manual calls a recipe. */
@NullMarked
package dev.postern.crds.definition;

import org.jspecify.annotations.NullMarked;

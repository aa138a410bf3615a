/** The Agent, which is one run of a recipe. */
@NullMarked
package dev.postern.crds.agent;

import org.jspecify.annotations.NullMarked;

/** Finds the repositories that a spawner or a campaign selects, for the operator and the plugin. */
@NullMarked
package dev.postern.client.repos;

import org.jspecify.annotations.NullMarked;

/** Looks up recipes, credentials and the operator's settings in a cluster. */
@NullMarked
package dev.postern.client;

import org.jspecify.annotations.NullMarked;

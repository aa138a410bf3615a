/** Reads Postern's configuration, resources and runs from a cluster. */
@NullMarked
package dev.postern.client;

import org.jspecify.annotations.NullMarked;

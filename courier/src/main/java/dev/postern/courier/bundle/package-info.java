/** Imports the agent's untrusted bundles, and exports the work that is kept. */
@NullMarked
package dev.postern.courier.bundle;

import org.jspecify.annotations.NullMarked;

/** The verifier: it runs the recipe's setup and checks on the commit to deliver, in a container of its own. */
@NullMarked
package dev.postern.supervisor.verifier;

import org.jspecify.annotations.NullMarked;

/** Reads the push credential, pushes approved commits and opens the pull request. */
@NullMarked
package dev.postern.courier.publish;

import org.jspecify.annotations.NullMarked;

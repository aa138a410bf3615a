/** Writes the pull request's title and description. */
@NullMarked
package dev.postern.courier.description;

import org.jspecify.annotations.NullMarked;

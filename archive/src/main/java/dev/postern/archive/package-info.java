/** Starts the archive, or one of its maintenance commands. */
@NullMarked
package dev.postern.archive;

import org.jspecify.annotations.NullMarked;

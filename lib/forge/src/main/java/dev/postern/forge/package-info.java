/** The operations that Postern needs from a forge, whatever its kind. */
@NullMarked
package dev.postern.forge;

import org.jspecify.annotations.NullMarked;

/** The courier: the only part of a run that can write to the forge. */
@NullMarked
package dev.postern.courier;

import org.jspecify.annotations.NullMarked;

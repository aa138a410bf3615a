/** Serves the archive's console on the user's machine, and carries out its actions as the user. */
@NullMarked
package dev.postern.cli.console;

import org.jspecify.annotations.NullMarked;

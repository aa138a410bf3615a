/** The web console: its routes, and how it answers them. */
@NullMarked
package dev.postern.archive.console;

import org.jspecify.annotations.NullMarked;

/** Formats runs and errors for the terminal. */
@NullMarked
package dev.postern.cli.output;

import org.jspecify.annotations.NullMarked;

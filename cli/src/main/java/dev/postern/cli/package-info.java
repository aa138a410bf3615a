/** The entry point of the kubectl plugin. */
@NullMarked
package dev.postern.cli;

import org.jspecify.annotations.NullMarked;

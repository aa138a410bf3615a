/** Decides who may see the console, and which runs. */
@NullMarked
package dev.postern.archive.console.access;

import org.jspecify.annotations.NullMarked;

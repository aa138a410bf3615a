/** Reads Postern's objects from files, and validates them without a cluster. */
@NullMarked
package dev.postern.cli.files;

import org.jspecify.annotations.NullMarked;

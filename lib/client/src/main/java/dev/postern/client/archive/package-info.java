/** Reads a namespace's records from the archive. */
@NullMarked
package dev.postern.client.archive;

import org.jspecify.annotations.NullMarked;

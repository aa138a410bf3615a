/** The flags that select among the archive's runs. */
@NullMarked
package dev.postern.cli.archive;

import org.jspecify.annotations.NullMarked;

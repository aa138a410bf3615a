/** The commands under {@code kubectl agent campaign}. */
@NullMarked
package dev.postern.cli.campaign;

import org.jspecify.annotations.NullMarked;

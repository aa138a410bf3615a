/** {@code kubectl agent init}, which suggests a recipe from the files of a repository. */
@NullMarked
package dev.postern.cli.init;

import org.jspecify.annotations.NullMarked;

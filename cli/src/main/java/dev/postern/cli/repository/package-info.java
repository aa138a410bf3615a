/** Access to a recipe's git repositories from the user's machine. */
@NullMarked
package dev.postern.cli.repository;

import org.jspecify.annotations.NullMarked;

/** What every command is built on. */
@NullMarked
package dev.postern.cli.base;

import org.jspecify.annotations.NullMarked;

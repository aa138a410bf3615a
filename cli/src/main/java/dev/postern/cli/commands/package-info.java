/** The plugin's commands, one to a class, and the flags that they share. */
@NullMarked
package dev.postern.cli.commands;

import org.jspecify.annotations.NullMarked;

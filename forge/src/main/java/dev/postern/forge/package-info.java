/** The servers that a run talks to: forges, git remotes and credential brokers. */
@NullMarked
package dev.postern.forge;

import org.jspecify.annotations.NullMarked;

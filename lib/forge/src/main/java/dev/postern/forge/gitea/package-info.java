/** Gitea and Forgejo. */
@NullMarked
package dev.postern.forge.gitea;

import org.jspecify.annotations.NullMarked;

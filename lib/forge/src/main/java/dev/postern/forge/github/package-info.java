/** GitHub and GitHub Enterprise. */
@NullMarked
package dev.postern.forge.github;

import org.jspecify.annotations.NullMarked;

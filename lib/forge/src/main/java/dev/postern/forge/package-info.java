/** What Postern asks of a forge such as GitHub or Gitea. */
@NullMarked
package dev.postern.forge;

import org.jspecify.annotations.NullMarked;

/** The init container: it clones the repositories and stages the supervisor. */
@NullMarked
package dev.postern.init;

import org.jspecify.annotations.NullMarked;

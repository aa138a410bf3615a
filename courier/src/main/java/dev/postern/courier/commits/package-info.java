/** Gives the commits to push their final messages, authors and signatures. */
@NullMarked
package dev.postern.courier.commits;

import org.jspecify.annotations.NullMarked;

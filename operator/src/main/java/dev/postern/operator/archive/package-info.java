/** Reports each run to the archive, in the background. */
@NullMarked
package dev.postern.operator.archive;

import org.jspecify.annotations.NullMarked;

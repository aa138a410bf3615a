/** Time limits, shutdown and heap size of a JVM. */
@NullMarked
package dev.postern.common.process;

import org.jspecify.annotations.NullMarked;

/** The hosts that a run may reach, and the addresses that they may lead to. */
@NullMarked
package dev.postern.common.hosts;

import org.jspecify.annotations.NullMarked;

/** What Postern needs to know about an agent CLI, and the list of those that it supports. */
@NullMarked
package dev.postern.agents;

import org.jspecify.annotations.NullMarked;

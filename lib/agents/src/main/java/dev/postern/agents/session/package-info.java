/** What an agent CLI keeps from one round to the next. */
@NullMarked
package dev.postern.agents.session;

import org.jspecify.annotations.NullMarked;

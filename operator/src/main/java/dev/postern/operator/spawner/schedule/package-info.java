/** The trigger that starts Agents on a cron schedule. */
@NullMarked
package dev.postern.operator.spawner.schedule;

import org.jspecify.annotations.NullMarked;

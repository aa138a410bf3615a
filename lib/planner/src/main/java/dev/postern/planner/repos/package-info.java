/** What a spawner or a campaign may select. */
@NullMarked
package dev.postern.planner.repos;

import org.jspecify.annotations.NullMarked;

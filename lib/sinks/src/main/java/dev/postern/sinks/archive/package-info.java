/** Uploads a container's log and the kept work to the archive in the background, and downloads the work for a redelivery. */
@NullMarked
package dev.postern.sinks.archive;

import org.jspecify.annotations.NullMarked;

/** The Station, which says where a recipe runs. */
@NullMarked
package dev.postern.crds.station;

import org.jspecify.annotations.NullMarked;

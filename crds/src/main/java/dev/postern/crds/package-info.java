/** The custom resources. Their descriptions and rules become the CRDs, so they are written for users. */
@NullMarked
package dev.postern.crds;

import org.jspecify.annotations.NullMarked;

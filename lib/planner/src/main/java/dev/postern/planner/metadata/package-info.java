/** Names, owner references and timestamps of Kubernetes objects. */
@NullMarked
package dev.postern.planner.metadata;

import org.jspecify.annotations.NullMarked;

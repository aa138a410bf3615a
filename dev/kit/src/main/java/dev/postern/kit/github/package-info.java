/** A mock of GitHub's API, checked against GitHub's OpenAPI description. */
@NullMarked
package dev.postern.kit.github;

import org.jspecify.annotations.NullMarked;

package dev.postern.archive.console.view;

import org.jspecify.annotations.Nullable;

/**
 * A page that cannot be shown.
 *
 * @param signInWith the forge's name; null unless signing in would help
 * @param explainsPlugin whether to say how the plugin opens the console
 */
public record ProblemView(
        String title, String message, @Nullable String signInWith, boolean explainsPlugin) {}

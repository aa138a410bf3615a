package dev.postern.forge.gitea;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;

public final class GiteaTargets {
    private GiteaTargets() {}

    @Fuzz("https://example.com/attachments/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa")
    public static void giteaAttachments(String input) {
        GiteaAttachments.idOf(input).ifPresent(id -> assertThat(id).matches("[0-9a-f-]{36}"));
    }
}

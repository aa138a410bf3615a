package dev.postern.init;

import dev.postern.forge.auth.Credential;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A repository's current address, with a credential that the server has accepted, if it needs one. */
record CloneAccess(URI url, @Nullable Credential credential) {
    /** Makes git send the credential to this repository only. A submodule may name it with or without {@code .git}. */
    Map<String, String> gitConfig() {
        if (credential == null) {
            return Map.of();
        }
        Map<String, String> config = new LinkedHashMap<>();
        String bare = url.toString().replaceFirst("\\.git$", "");
        for (String spelling : List.of(bare, bare + ".git")) {
            config.put("http." + spelling + ".extraHeader", "Authorization: " + credential.basic());
            config.put("http." + spelling + ".followRedirects", "false");
        }
        return config;
    }
}

package dev.postern.agents.spi;

import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.util.Map;

/** Writes the settings of the CLIs that take TOML. */
public final class Toml {
    private Toml() {}

    public static String write(Map<String, ?> document) throws IOException {
        return new TomlMapper().writeValueAsString(document);
    }
}

package dev.postern.crds.agent;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

public record RateLimitShare(
        @Required @JsonPropertyDescription("An identifier that all runs with the same credential have in common.")
        String credential,

        @JsonPropertyDescription("How many requests that create content the run is expected to make.")
        int writes) {}

package dev.postern.protocol.archive;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run was started with.
 *
 * @param recipe the recipe's spec, without the values that may be credentials
 * @param allowedHosts null if the run's network was unrestricted
 * @param prompt as the operator resolved it, before init and the supervisor add their notes
 */
public record RunLaunch(
        JsonNode recipe,
        String station,
        String image,
        long deadlineMinutes,
        @Nullable List<String> allowedHosts,
        @Nullable Double maxCostUsd,
        String prompt) {}

package dev.postern.cli.doctor;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.common.secrets.SecretReader;
import dev.postern.crds.Api;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeRequest;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.planner.plan.RunRequirements;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelCredentials;
import dev.postern.protocol.model.ModelPlan;
import java.io.IOException;
import java.util.Map;

/** Tries a model's key by asking for the list of models, which costs nothing. */
record ModelKeyCheck(ForgeHttpClient http, SecretReader keys) {
    private static final String MADE_UP_KEY = "not-a-key";

    void run(RunRequirements.Model model) throws RunFailure {
        ModelPlan plan = model.gateway();
        if (plan == null) {
            throw CheckResults.Inconclusive.notTried(model.obstacle());
        }
        ModelApi api = plan.api();
        ModelCredentials credentials = credentials(plan, model.stationVariables());
        String server = Origin.of(credentials.baseUrl().root()).toString();
        ForgeResponse answer = listModels(api, credentials, credentials.headers());
        // The provider's message is not shown, since it can quote a part of the key.
        if (ModelApi.rejectsKey(answer.status(), answer.body())) {
            throw new RunFailure(server + " rejected the key in " + credentials.keyName() + " with HTTP "
                    + answer.status() + ". Store a valid key in " + Api.SECRET);
        }
        if (!answer.ok()) {
            throw CheckResults.Inconclusive.unknown(
                    server + " answered the request for its list of models with HTTP " + answer.status());
        }
        boolean isProvider = credentials.baseUrl().root().toString().equals(api.defaultBaseUrl());
        if (!isProvider
                && listModels(api, credentials, Map.ofEntries(api.keyHeader(credentials.keyVariable(), MADE_UP_KEY)))
                        .ok()) {
            throw CheckResults.Inconclusive.unknown(server + " lists its models for any key");
        }
        if (model.fullId().filter(id -> isMissingFrom(answer, id)).isPresent()) {
            throw CheckResults.Inconclusive.warning("the key works, but " + server + " does not list the model "
                    + model.id() + ". It may be mistyped or retired");
        }
    }

    /** A listed id may have another prefix, or a date. */
    private static boolean isMissingFrom(ForgeResponse list, String id) {
        boolean hasModels = !list.json().path("data").isEmpty()
                || !list.json().path("models").isEmpty();
        return hasModels && !list.body().contains(id.substring(id.lastIndexOf('/') + 1));
    }

    private ModelCredentials credentials(ModelPlan plan, Map<String, String> stationVariables) throws RunFailure {
        try {
            return ModelCredentials.read(plan, stationVariables, keys);
        } catch (IOException e) {
            throw new RunFailure("could not read the model's key", e);
        }
    }

    private ForgeResponse listModels(ModelApi api, ModelCredentials credentials, Map<String, String> headers)
            throws RunFailure {
        ForgeRequest request = switch (api) {
            case ANTHROPIC ->
                ForgeRequest.get(credentials.baseUrl().resolve("/v1/models?limit=1000"))
                        .with("anthropic-version", "2023-06-01");
            case OPENAI -> ForgeRequest.get(credentials.baseUrl().resolve("/models"));
            case GEMINI -> ForgeRequest.get(credentials.baseUrl().resolve("/v1beta/models?pageSize=1000"));
        };
        if (credentials.keyVariable().equals(ModelApi.SUBSCRIPTION_TOKEN_VARIABLE)) {
            request = request.with("anthropic-beta", "oauth-2025-04-20");
        }
        for (Map.Entry<String, String> header : headers.entrySet()) {
            request = request.with(header.getKey(), header.getValue());
        }
        try {
            return http.send(request);
        } catch (RunFailure e) {
            throw CheckResults.Inconclusive.notTried(
                    "the model's server cannot be reached from this machine: " + e.explanation());
        }
    }
}

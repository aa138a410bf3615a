package dev.postern.forge.rest;

import dev.postern.common.RunFailure;
import dev.postern.forge.ForgeUser;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** @param api its paths are relative to the root of the API */
public record RestUser(RestApi api) implements ForgeUser {

    @Override
    public String login() throws RunFailure {
        return api.get("/user")
                .expect("could not read who you are")
                .path("login")
                .asText();
    }

    @Override
    public List<WritableRepo> writableRepos() throws RunFailure {
        return api
                .listFields(
                        "/user/repos",
                        "",
                        Set.of("id", "full_name", "created_at", "permissions"),
                        "could not list your repositories")
                .orElse(List.of())
                .stream()
                .filter(repo -> repo.at("/permissions/push").asBoolean())
                .map(repo -> new WritableRepo(
                        repo.path("id").asText(),
                        repo.path("full_name").asText().toLowerCase(Locale.ROOT),
                        RestJson.time(repo, "created_at")))
                .toList();
    }
}

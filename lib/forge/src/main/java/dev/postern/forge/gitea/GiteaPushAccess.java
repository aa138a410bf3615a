package dev.postern.forge.gitea;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.IssueTracker.Access;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.rest.RestApi;
import dev.postern.forge.rest.RestTracker;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out whether a user can push to a Gitea repository, which no single request says. The permission that Gitea
 * reports for a user leaves out what teams grant for each unit, and it shows a team's members only to the team and to
 * the organization's owners.
 */
record GiteaPushAccess(RestApi api) {
    private enum Membership {
        MEMBER,
        NOT_MEMBER,
        HIDDEN
    }

    Access of(String user) throws RunFailure {
        // Gitea answers this only if the token belongs to an admin of the repository.
        Optional<String> reported = getIfVisible(api.url("/collaborators/" + RestApi.encode(user) + "/permission"))
                .map(answer -> answer.path("permission").asText());
        if (reported.filter(GiteaPushAccess::isAdmin).isPresent()) {
            return Access.WRITE;
        }
        List<JsonNode> joined = new ArrayList<>();
        List<JsonNode> hidden = new ArrayList<>();
        for (JsonNode team : teams()) {
            switch (membership(team, user)) {
                case MEMBER -> joined.add(team);
                case HIDDEN -> hidden.add(team);
                case NOT_MEMBER -> {}
            }
        }
        return joined.stream().anyMatch(GiteaPushAccess::canPush)
                ? Access.WRITE
                : infer(user, reported, joined, hidden);
    }

    /** Evidence of write access counts only if it cannot come from a team that may not push. */
    private Access infer(String user, Optional<String> reported, List<JsonNode> joined, List<JsonNode> hidden)
            throws RunFailure {
        List<JsonNode> cannotPush = Stream.concat(joined.stream(), hidden.stream())
                .filter(team -> !canPush(team))
                .toList();
        // A team can have the permission "write" and no right to the code.
        if (reported.filter("write"::equals).isPresent()) {
            List<JsonNode> writeWithoutPush = cannotPush.stream()
                    .filter(team -> isWrite(team.path("permission")))
                    .toList();
            return writeWithoutPush.isEmpty()
                    ? Access.WRITE
                    : Access.unknown(
                            "it also says write for the teams " + names(writeWithoutPush) + ", which cannot push");
        }
        // The members of an admin team were recognised by their reported permission.
        List<JsonNode> hiddenWriters = hidden.stream()
                .filter(team ->
                        canPush(team) && !isAdmin(team.path("permission").asText()))
                .toList();
        if (reported.isPresent() && hiddenWriters.isEmpty()) {
            return Access.NONE;
        }
        // Every writer can be assigned issues, but so can the members of most teams.
        if (!isAssignee(user)) {
            return Access.NONE;
        }
        if (cannotPush.isEmpty()) {
            return Access.WRITE;
        }
        return Access.unknown(
                reported.isEmpty()
                        ? "make the token's user an admin of the repository"
                        : "give the token read:organization, and add its user to the teams " + names(hiddenWriters));
    }

    private static String names(List<JsonNode> teams) {
        return teams.stream().map(team -> team.path("name").asText()).toList().toString();
    }

    /** Returns the teams that have any access to the repository. */
    private List<JsonNode> teams() throws RunFailure {
        ForgeResponse response = api.get("/teams");
        boolean ownedByUser = response.status() == 405;
        return ownedByUser
                ? List.of()
                : response.expect("could not list the teams of " + api.repo())
                        .valueStream()
                        .toList();
    }

    private Membership membership(JsonNode team, String user) throws RunFailure {
        String members = api.apiUrl() + "/teams/" + team.path("id").asLong() + "/members";
        if (getIfVisible(URI.create(members + "?limit=1")).isEmpty()) {
            return Membership.HIDDEN;
        }
        return getIfVisible(URI.create(members + "/" + RestApi.encode(user))).isPresent()
                ? Membership.MEMBER
                : Membership.NOT_MEMBER;
    }

    private boolean isAssignee(String user) throws RunFailure {
        return api.get("/assignees")
                .expect("could not list the assignees of " + api.repo())
                .valueStream()
                .anyMatch(assignee -> assignee.path("login").asText().equalsIgnoreCase(user));
    }

    private Optional<JsonNode> getIfVisible(URI url) throws RunFailure {
        ForgeResponse response = api.get(url);
        String what = "could not read " + url.getPath();
        boolean refused = response.status() == 403 && !(response.failure(what) instanceof TransientFailure);
        return refused || response.status() == 404 ? Optional.empty() : Optional.of(response.expect(what));
    }

    private static boolean canPush(JsonNode team) {
        return isAdmin(team.path("permission").asText()) || isWrite(team.at("/units_map/repo.code"));
    }

    private static boolean isWrite(JsonNode permission) {
        return RestTracker.WRITE_PERMISSIONS.contains(permission.asText());
    }

    private static boolean isAdmin(String permission) {
        return permission.equals("admin") || permission.equals("owner");
    }
}

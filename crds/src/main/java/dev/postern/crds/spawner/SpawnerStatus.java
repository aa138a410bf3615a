package dev.postern.crds.spawner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonClassDescription("What the spawner has started, and whether it is working.")
@RecordBuilder
public record SpawnerStatus(
        @JsonPropertyDescription(
                "The spawner's conditions. If it is not ready, the reason names the cause, such as a bad token, an invalid schedule or a rate limit.")
        List<Condition> conditions,

        @JsonPropertyDescription("The metadata.generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The most recent scheduled time that was run or skipped.") @Nullable
        String lastScheduleTime,

        @JsonPropertyDescription("The name of the Agent that was created most recently.") @Nullable
        String lastAgent,

        @JsonPropertyDescription(
                "The repository of the issues in status.issues. It is stored so that the spawner can still update those issues if the recipe is changed or deleted.")
        @Nullable
        Repository repository,

        @JsonPropertyDescription("The issues that are being worked on, or whose pull requests are watched.")
        List<Claim> issues,

        @JsonPropertyDescription(
                "How far the spawner has read the comments for commands. With spec.repos, this holds for the repositories that status.repos does not list.")
        @Nullable
        Commands commands,

        @JsonPropertyDescription("When the settings that read comments were turned on. Earlier comments start no run.")
        @Nullable
        EnabledAt enabledAt,

        @JsonPropertyDescription("With spec.repos, the repositories in which the spawner has work in progress.")
        List<RepoIssues> repos,

        @JsonPropertyDescription("With spec.repos, what the spawner knows of all selected repositories together.")
        @Nullable
        Selection selection,

        @JsonPropertyDescription(
                "With spec.repos, the progress of a scheduled time whose Agents could not all be created at once.")
        @Nullable
        ScheduleProgress scheduleProgress)
        implements SpawnerStatusBuilder.With {
    public static final SpawnerStatus NONE = SpawnerStatusBuilder.builder().build();

    public SpawnerStatus {
        conditions = requireNonNullElse(conditions, List.of());
        issues = requireNonNullElse(issues, List.of());
        repos = requireNonNullElse(repos, List.of());
    }

    /** The claims in all of the spawner's repositories. */
    public Stream<Claim> claims() {
        return Stream.concat(issues.stream(), repos.stream().flatMap(repo -> repo.issues().stream()));
    }

    /** Returns the part of this status that is about one repository, as if the spawner served only that one. */
    public Optional<SpawnerStatus> in(Repository wanted) {
        return wanted.isSameAs(repository)
                ? Optional.of(this)
                : repos.stream()
                        .filter(repo -> wanted.isSameAs(repo.repository()))
                        .findFirst()
                        .or(() -> Optional.ofNullable(selection)
                                .filter(all -> all.takesCommandsIn(wanted))
                                .map(_ -> new RepoIssues("", wanted, List.of(), commands)))
                        .map(this::viewOf);
    }

    public SpawnerStatus viewOf(RepoIssues repo) {
        return with().repository(repo.repository())
                .issues(repo.issues())
                .commands(repo.commands())
                .repos(List.of())
                .build();
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record RepoIssues(
            @JsonPropertyDescription("The forge's id of the repository, which a rename does not change.")
            String id,

            @JsonPropertyDescription("The repository, and the credential for it.")
            Repository repository,

            @JsonPropertyDescription("The issues that are being worked on, or whose pull requests are watched.")
            List<Claim> issues,

            @JsonPropertyDescription("How far the spawner has read the repository's comments for commands.") @Nullable
            Commands commands) {

        public RepoIssues {
            issues = requireNonNullElse(issues, List.of());
        }
    }

    public record ScheduleProgress(
            @JsonPropertyDescription("The scheduled time.") String time,

            @JsonPropertyDescription(
                    "The id of the last repository that has its Agent. The repositories are taken in the order of their ids as text.")
            String lastRepositoryId) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Selection(
            @JsonPropertyDescription("The number of selected repositories.")
            int count,

            @JsonPropertyDescription(
                    "The first 20 repositories that the spawner cannot serve at present, each with the cause.")
            List<String> problems,

            @JsonPropertyDescription(
                    "With issues.commands, a checksum of each selected repository's address. Spawners that share a repository find each other by it.")
            @Nullable
            String checksums) {

        private static final int MAX_PROBLEMS = 20;

        public Selection {
            problems = requireNonNullElse(problems, List.of());
        }

        public static Selection of(int count, List<String> problems, List<Repository> takingCommands) {
            return new Selection(
                    count,
                    problems.stream().sorted().limit(MAX_PROBLEMS).toList(),
                    takingCommands.isEmpty()
                            ? null
                            : takingCommands.stream()
                                    .map(Selection::checksum)
                                    .sorted()
                                    .collect(joining(" ")));
        }

        private boolean takesCommandsIn(Repository repository) {
            return checksums != null && checksums.contains(checksum(repository));
        }

        private static String checksum(Repository repository) {
            CRC32 checksum = new CRC32();
            checksum.update((repository.apiUrl() + " " + repository.name().toLowerCase(Locale.ROOT)).getBytes(UTF_8));
            return HexFormat.of().toHexDigits((int) checksum.getValue());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Repository(
            @JsonPropertyDescription("The URL of the forge's API.")
            String apiUrl,

            @JsonPropertyDescription("The repository, as owner/name.")
            String name,

            @JsonPropertyDescription(
                    "The key of agent-secrets that holds the token or the GitHub App's private key. It is absent if a broker is used.")
            @Nullable
            String secretKey,

            @JsonPropertyDescription("The ID of the GitHub App, if one is used.") @Nullable
            String appId) {
        /** Compares the address and the name, and ignores the credential. */
        public boolean isSameAs(@Nullable Repository other) {
            return other != null && apiUrl.equals(other.apiUrl) && name.equalsIgnoreCase(other.name);
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Commands(
            @JsonPropertyDescription("Every command from before this time has been dealt with.")
            String since,

            @JsonPropertyDescription("The ids of the later comments whose commands have been dealt with.")
            List<String> handled) {
        public Commands {
            handled = requireNonNullElse(handled, List.of());
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record EnabledAt(
            @JsonPropertyDescription("When issues.commands was turned on.") @Nullable
            String commands,

            @JsonPropertyDescription("When issues.followUp.comments was turned on.") @Nullable
            String comments) {
        public static final EnabledAt NEITHER = new EnabledAt(null, null);
    }

    public SpawnerStatus withConditions(List<Condition> current, Long generation) {
        return withConditions(current).withObservedGeneration(generation);
    }
}

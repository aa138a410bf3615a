package dev.postern.courier.description;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.text.Text;
import dev.postern.courier.policy.CommitRange;
import dev.postern.courier.policy.PathPatternList;
import dev.postern.git.TreeDiff;
import dev.postern.protocol.event.ChangeSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;

/**
 * What a reviewer should know about the whole pull request, besides its diff.
 *
 * @param subjects those of its last commits, oldest first
 * @param testAndBuildFiles those near the top come first, since they matter most and the report may not list all
 * @param omissions the names of the run's work that the pull request lacks
 */
public record ChangeDetails(
        ChangeSummary size,
        List<String> subjects,
        List<String> testAndBuildFiles,
        List<String> omissions,
        int uncommittedFiles) {
    private static final int MAX_SUBJECTS = 20;
    private static final int MAX_SUBJECT_CHARS = 100;

    /** A change to one of these can make a check pass that should not. */
    private static final PathPatternList TESTS_AND_BUILD = new PathPatternList(List.of("""
            test tests __tests__ __mocks__ __snapshots__ spec specs e2e testdata fixtures test_* test-* *_test.* *_spec.* *.test.* *.spec.* \
            *.tests test.* tests.* conftest.py pytest.ini tox.ini noxfile.py phpunit.xml* .rspec .mocharc* *.config.js *.config.?js *.config.ts \
            package.json package-lock.json yarn.lock pnpm-lock.yaml bun.lock* .npmrc .yarnrc* tsconfig*.json .eslintrc* node_modules \
            pom.xml .mvn mvnw* *.gradle *.gradle.kts gradle gradle.properties gradlew* buildsrc *.sbt \
            pyproject.toml setup.py setup.cfg requirements*.txt poetry.lock uv.lock go.mod go.sum go.work .golangci.* cargo.toml cargo.lock build.rs .cargo \
            gemfile* rakefile composer.json composer.lock *.csproj *.sln *.props *.targets mix.exs \
            makefile gnumakefile *.mk justfile taskfile.y*ml cmakelists.txt *.cmake meson.build *.bazel *.bzl dockerfile* .gitattributes""".split(" ")));

    /** @param commands the recipe's setup and checks; a file that one of them names counts too */
    public static ChangeDetails of(
            Repository repository,
            CommitRange range,
            ChangeSummary size,
            String commands,
            List<String> omissions,
            int uncommittedFiles)
            throws IOException {
        try (RevWalk walk = new RevWalk(repository)) {
            Set<String> named = Stream.of(commands.split("[^\\w./-]+"))
                    .map(word -> word.replaceFirst("^\\./", ""))
                    .collect(toSet());
            List<String> files = new TreeDiff(walk.getObjectReader())
                    .between(List.of(range.forkPoint().getTree()), range.tip().getTree()).stream()
                            .map(TreeDiff.Difference::path)
                            .filter(path -> named.contains(path) || TESTS_AND_BUILD.mayContain(path))
                            .sorted(Comparator.comparingLong((String path) -> path.chars()
                                            .filter(character -> character == '/')
                                            .count())
                                    .thenComparingInt(String::length))
                            .toList();
            walk.markStart(walk.parseCommit(ObjectId.fromString(size.commit())));
            walk.markUninteresting(walk.parseCommit(range.forkPoint().copy()));
            List<String> subjects = new ArrayList<>();
            for (RevCommit commit = walk.next(); commit != null; commit = walk.next()) {
                if (subjects.size() == MAX_SUBJECTS) {
                    subjects.add("…");
                    break;
                }
                subjects.add(Text.truncate(commit.getFirstMessageLine(), MAX_SUBJECT_CHARS));
            }
            return new ChangeDetails(size, subjects.reversed(), files, omissions, uncommittedFiles);
        }
    }
}

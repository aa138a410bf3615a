package dev.postern.e2e.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.Scenario;
import org.junit.jupiter.api.Test;

/** Tests runs in a Station's own image and pod template. */
class StationIT {
    @Test
    @Extended
    void aNodeImageRunsNpmAndWritesItsCache() {
        Scenario scenario = Scenario.withScriptAgent("""
                npm init --yes >/dev/null; tarball=$(npm pack --silent --pack-destination /tmp); npm cache add /tmp/$tarball
                test -d "$(npm config get cache)/_cacache"
                node -p 'os.userInfo().uid + " " + os.homedir()' > ran.txt""").withImage(Cluster.stationImage("node"));

        AgentRun.assertSucceeded(scenario.runToEnd());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt")).isEqualTo("1000 /home/agent");
    }

    @Test
    @Extended
    void aMavenImageKeepsItsOwnJavaAndWritesItsCache() {
        Scenario scenario = Scenario.withScriptAgent("""
                echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>' > pom.xml
                mvn --offline --quiet validate; test -d ~/.m2/repository
                if /postern/stage/runtime/busybox killall java; then exit 9; fi
                echo "$JAVA_HOME $JAVA_TOOL_OPTIONS" > ran.txt; git add -A; git commit -qm Ran""").withImage(Cluster.stationImage("maven"));

        AgentRun.assertSucceeded(scenario.runToEnd());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt")).isEqualTo("/opt/java/openjdk -XX:+UseParallelGC");
    }

    @Test
    void thePodTemplateIsPreservedAndASidecarDoesNotKeepTheRunAlive() {
        Scenario scenario = Scenario.withScriptAgent("""
                        echo "$(id -u) $(cat /cache/warm) $GREETING $RAW ${#NPM_TOKEN} $AGENT_NAME $STATION_NAME $TASK_ID $TARGET_REPO $BRANCH_NAME $WORKSPACE_DIR $1" > ran.txt
                        git add -A; git commit -qm Ran""")
                .patchRecipe(
                        "{ prompt: '$(GREETING) $$ 😀', resources: { env: [{ name: RAW, value: '$(HOME)' }], secrets: [{ name: NPM_TOKEN, ref: %s }] } }"
                                .formatted(Cluster.addSecretKey("12345\n")))
                .patchAgent("taskId: T-1")
                .patchPod("""
                        { securityContext: { runAsUser: 4242 },
                          volumes: [{ name: cache, emptyDir: {} }],
                          initContainers: [{ name: warm, image: '%1$s', command: [sh, -c, 'ls /src/app > /cache/warm'],
                                             volumeMounts: [{ name: cache, mountPath: /cache }, { name: workspace, mountPath: /src }] }],
                          containers: [{ name: agent, volumeMounts: [{ name: cache, mountPath: /cache }],
                                         env: [{ name: WHO, value: you }, { name: GREETING, value: 'hello-$(WHO)' }, { name: JAVA_TOOL_OPTIONS, value: -Xbogus }] },
                                       { name: sidecar, image: '%1$s', command: [sh, -c, 'trap exit TERM; sleep 600 & wait'] }] }
                        """.formatted(Cluster.AGENT_IMAGE));
        AgentRun run = scenario.start();

        AgentRun.assertSucceeded(run.awaitEnd());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt"))
                .isEqualTo(
                        "4242 README.md hello-you $(HOME) 5 %1$s %1$s T-1 %2$s agent/%1$s /workspace $(GREETING) $$ 😀"
                                .formatted(scenario.name, scenario.repo.fullName()));
        run.awaitNoPod();
    }

    @Test
    void orphansAreReapedAndOutputKeepsTheLastWholeLines() {
        AgentStatus status = Scenario.withScriptAgent(
                        "(sleep 0.1 &); sleep 1; seq 100000; ! grep -l zombie /proc/[0-9]*/status")
                .runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.output())
                .hasSizeBetween(65_500, 65_536)
                .containsPattern("\\A8\\d{4}\n")
                .contains("\n100000\n");
    }
}

package dev.postern.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import org.junit.jupiter.api.Test;

/** Tests runs in a Station's own image and pod template. */
class StationIT {
    @Test
    void aNodeImageRunsNpmAndWritesItsCache() {
        Scenario scenario = Scenario.exec("""
                npm init --yes >/dev/null; tarball=$(npm pack --silent --pack-destination /tmp); npm cache add /tmp/$tarball
                test -d "$(npm config get cache)/_cacache"
                node -p 'os.userInfo().uid + " " + os.homedir()' > ran.txt""").image(Cluster.stationImage("node"));

        Run.assertSucceeded(scenario.run());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt")).isEqualTo("1000 /home/agent");
    }

    @Test
    void aMavenImageKeepsItsOwnJavaAndWritesItsCache() {
        Scenario scenario = Scenario.exec("""
                echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version></project>' > pom.xml
                mvn --offline --quiet validate; test -d ~/.m2/repository
                if /postern/stage/runtime/busybox killall java; then exit 9; fi
                echo "$JAVA_HOME $JAVA_TOOL_OPTIONS" > ran.txt; git add -A; git commit -qm Ran""").image(Cluster.stationImage("maven"));

        Run.assertSucceeded(scenario.run());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt")).isEqualTo("/opt/java/openjdk -XX:+UseParallelGC");
    }

    @Test
    void thePodTemplateIsPreservedAndASidecarDoesNotKeepTheRunAlive() {
        Scenario scenario = Scenario.exec("""
                        echo "$(id -u) $(cat /cache/warm) $GREETING $RAW ${#NPM_TOKEN} $AGENT_NAME $STATION_NAME $TASK_ID $TARGET_REPO $BRANCH_NAME $WORKSPACE_DIR $1" > ran.txt
                        git add -A; git commit -qm Ran""")
                .recipe(
                        "{ prompt: '$(GREETING) $$ 😀', resources: { env: [{ name: RAW, value: '$(HOME)' }], secrets: [{ name: NPM_TOKEN, ref: %s }] } }"
                                .formatted(Cluster.addSecretKey("12345\n")))
                .agent("taskId: T-1")
                .pod("""
                        { securityContext: { runAsUser: 4242 },
                          volumes: [{ name: cache, emptyDir: {} }],
                          initContainers: [{ name: warm, image: '%1$s', command: [sh, -c, 'ls /src/app > /cache/warm'],
                                             volumeMounts: [{ name: cache, mountPath: /cache }, { name: workspace, mountPath: /src }] }],
                          containers: [{ name: agent, volumeMounts: [{ name: cache, mountPath: /cache }],
                                         env: [{ name: WHO, value: you }, { name: GREETING, value: 'hello-$(WHO)' }, { name: JAVA_TOOL_OPTIONS, value: -Xbogus }] },
                                       { name: sidecar, image: '%1$s', command: [sh, -c, 'trap exit TERM; sleep 600 & wait'] }] }
                        """.formatted(Cluster.AGENT_IMAGE));
        Run run = scenario.start();

        Run.assertSucceeded(run.awaitEnd());

        assertThat(scenario.repo.file(scenario.branch(), "ran.txt"))
                .isEqualTo(
                        "4242 README.md hello-you $(HOME) 5 %1$s %1$s T-1 %2$s agent/%1$s /workspace $(GREETING) $$ 😀"
                                .formatted(scenario.name, scenario.repo.fullName()));
        run.awaitNoPod();
    }

    @Test
    void orphansAreReapedAndOutputKeepsTheLastWholeLines() {
        AgentStatus status = Scenario.exec("(sleep 0.1 &); sleep 1; seq 100000; ! grep -l zombie /proc/[0-9]*/status")
                .run();

        Run.assertSucceeded(status);
        assertThat(status.output())
                .hasSizeBetween(65_500, 65_536)
                .containsPattern("\\A8\\d{4}\n")
                .contains("\n100000\n");
    }
}

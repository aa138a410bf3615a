# Builds the two images (`--target operator` and `--target agent`) and the kubectl plugin (`--target plugin`), for amd64
# or arm64. Run `mvn package` first to build the jars. `make images` does both steps.
ARG BASE_IMAGE=debian:bookworm-slim
ARG JDK_IMAGE=eclipse-temurin:25-jdk
ARG NODE_IMAGE=node:24-bookworm-slim

# Every program here is short-lived or waits on the network, so all use the serial collector and only the C1 compiler.
# An AOT cache must hold no machine code, since a node's CPU may lack features that the build machine has.
# By default, each exit would wait 300 ms for the HTTP client's selector thread, which never finishes by itself.
FROM ${JDK_IMAGE} AS jre
RUN jlink --output /jre --no-header-files --no-man-pages --generate-cds-archive \
      --add-options='-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:ArchiveRelocationMode=0 -XX:UserThreadWaitAttemptsAtExit=0' \
      --add-modules java.base,java.logging,java.management,java.naming,java.net.http,java.security.jgss,java.sql,java.xml,jdk.httpserver \
    && rm -f /jre/lib/server/classes_*.jsa \
    && cp /jre/bin/java /jre/bin/supervisor

FROM ${NODE_IMAGE} AS clis
COPY supervisor/src/main/sh/fetch-clis /
WORKDIR /cli
# The agent CLIs to install: any of claude, codex, gemini and opencode.
ARG CLIS=claude
RUN --mount=type=secret,id=ca if [ -s /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi; /fetch-clis $CLIS

FROM ${BASE_IMAGE} AS operator
COPY --from=jre /jre /opt/postern/jre
# Compact headers save heap, but spread the classes out, which costs the small programs of a run's pod more than it saves.
RUN /opt/postern/jre/bin/java -XX:+UseCompactObjectHeaders -Xshare:dump
COPY operator/target/lib /opt/postern/lib
COPY archive/target/lib /opt/postern/archive
COPY archive/src/main/sh/postern-archive /usr/local/bin/
ENV LANG=C.UTF-8 MALLOC_ARENA_MAX=2
USER 1000:1000
# Much of the code runs once per Agent, so by default it would be compiled only after 200 of them. Trimming returns the
# compiler's memory to the node. The larger survivor spaces hold the requests in flight, which halves a burst's time in garbage collection.
ENTRYPOINT ["/opt/postern/jre/bin/java", "-Xms32m", "-Xmn12m", "-XX:SurvivorRatio=4", "-XX:MaxRAMPercentage=65", "-XX:+UseCompactObjectHeaders", \
            "-XX:CompileThresholdScaling=0.3", "-XX:TrimNativeHeapInterval=5000", "-XX:+ExitOnOutOfMemoryError", \
            "-jar", "/opt/postern/lib/postern-operator.jar"]

FROM ${BASE_IMAGE} AS system
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends busybox-static ca-certificates git openssl >/dev/null \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && install -D /bin/busybox /opt/postern/runtime/busybox && ln -s busybox /opt/postern/runtime/setsid \
    && install -D -m 644 /usr/lib/locale/C.utf8/LC_CTYPE /opt/postern/runtime/locale/C.UTF-8/LC_CTYPE

# Init copies /opt/postern/runtime into a Station's own image, so that folder must contain everything that the
# supervisor needs, except glibc.
FROM system AS programs
COPY supervisor/src/main/sh/stage-git /tmp/
RUN /tmp/stage-git /opt/postern/runtime/git && rm /tmp/stage-git
COPY --from=clis /cli /opt/postern/cli
COPY --from=jre /jre /opt/postern/runtime/jre
COPY supervisor/src/main/sh/supervise /opt/postern/runtime/
COPY init/src/main/sh/ai-agent-init gateway/src/main/sh/ai-agent-gateway /usr/local/bin/
COPY init/target/lib courier/target/lib gateway/target/lib supervisor/target/lib /opt/postern/runtime/lib/
ENV LANG=C.UTF-8

# This stage performs one whole run, in which each program records its AOT cache.
FROM programs AS aot-training
COPY dev/kit/target/lib /kit
ARG BUILDARCH TARGETARCH
RUN CAN_CONFINE=$([ "$BUILDARCH" = "$TARGETARCH" ] && echo true) /opt/postern/runtime/jre/bin/java -cp '/kit/*' dev.postern.kit.AotTrainingRun /caches \
    && install -D -m 644 -t /installed/aot /caches/*.aot \
    && mkdir /installed/runtime && mv /installed/aot/supervisor.aot /installed/runtime/

FROM programs AS inventory
RUN { dpkg-query --show --showformat 'pkg:deb/debian/${Package}@${Version}\n'; cat /opt/postern/cli/inventory; \
      sed -n 's|^JAVA_VERSION="\(.*\)"|pkg:generic/openjdk@\1|p' /opt/postern/runtime/jre/release; } >/inventory

# An AOT cache checks each jar's modification time, and an archive stores only whole seconds, so the time is fixed first.
# The training run needs openssl, which the system stage has.
FROM system AS plugin-files
COPY --from=jre /jre /kubectl-agent/jre
COPY cli/src/main/sh LICENSE /kubectl-agent/
COPY cli/target/lib /kubectl-agent/lib
COPY examples/bug-fixer.yaml /
COPY dev/kit/target/lib /kit
RUN cd /kubectl-agent && rm jre/bin/supervisor && touch --date 2026-01-01 lib/* \
    && jre/bin/java -cp '/kit/*' dev.postern.kit.PluginTrainingRun /kubectl-agent /bug-fixer.yaml && chmod 644 lib/cli.aot

FROM scratch AS plugin
COPY --from=plugin-files /kubectl-agent /kubectl-agent
COPY --from=inventory /inventory /

FROM programs AS agent
COPY --from=aot-training /installed /opt/postern
USER 1000:1000
ENTRYPOINT ["ai-agent-init"]

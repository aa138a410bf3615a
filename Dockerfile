# Two images, `--target operator` and `--target agent`, for amd64 or arm64.
# The jars come from `mvn package`; `make images` runs both steps.
ARG BASE_IMAGE=debian:bookworm-slim
ARG JDK_IMAGE=eclipse-temurin:25-jdk
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${JDK_IMAGE} AS jre
RUN jlink --output /jre --no-header-files --no-man-pages --generate-cds-archive \
      --add-modules java.base,java.logging,java.management,java.naming,java.net.http,java.security.jgss,java.sql,java.xml,jdk.httpserver \
    && rm -f /jre/lib/server/classes_*.jsa \
    && cp /jre/bin/java /jre/bin/supervisor

# Claude Code is proprietary, so it is fetched here and checked against the pinned digest.
FROM ${NODE_IMAGE} AS claude-code
ARG CLAUDE_CODE_VERSION=2.1.358
ARG CLAUDE_CODE_SHA512_X64=hJzq7K+oWwLZAe6VlpCAvk2WE3ZQKybzSveBE3a+9VD5ICQHkoc+J5wu1aiabJuTafMImHES9i9CQYI6LfF1KA==
ARG CLAUDE_CODE_SHA512_ARM64=Ygp6cwBQruDgABJMGuNqU9vzBke06TY2XnS6TWr+7LgQfiKSBwqrrTFmKCICdVQRZIw1+Z8OToxAMqvUq+caEg==
WORKDIR /fetch
RUN --mount=type=secret,id=ca set -eu; \
    if [ -s /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi; \
    case "$(uname -m)" in \
      x86_64) arch=x64 digest=$CLAUDE_CODE_SHA512_X64 ;; \
      aarch64) arch=arm64 digest=$CLAUDE_CODE_SHA512_ARM64 ;; \
      *) echo "Claude Code has no build for $(uname -m)" >&2; exit 1 ;; \
    esac; \
    archive=$(npm pack --loglevel=warn --no-update-notifier --cache cache "@anthropic-ai/claude-code-linux-$arch@$CLAUDE_CODE_VERSION"); \
    echo "$(echo "$digest" | base64 -d | od -An -v -tx1 | tr -d ' \n')  $archive" | sha512sum --check; \
    tar -xzf "$archive" --no-same-owner; \
    rm -r "$archive" cache

FROM ${BASE_IMAGE} AS operator
COPY --from=jre /jre /opt/postern/jre
COPY operator/target/lib /opt/postern/lib
ENV LANG=C.UTF-8
USER 1000:1000
ENTRYPOINT ["/opt/postern/jre/bin/java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", \
            "-Xms24m", "-XX:MaxRAMPercentage=50", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/postern/lib/postern-operator.jar"]

# Init copies /opt/postern/runtime into other Stations, so it holds all that the supervisor needs but glibc.
FROM ${BASE_IMAGE} AS agent
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends busybox-static ca-certificates git >/dev/null \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && install -D /bin/busybox /opt/postern/runtime/busybox \
    && install -D -m 644 /usr/lib/locale/C.utf8/LC_CTYPE /opt/postern/runtime/locale/C.UTF-8/LC_CTYPE
COPY --from=claude-code /fetch/package/claude /opt/postern/cli/claude
COPY --from=jre /jre /opt/postern/runtime/jre
COPY supervisor/src/main/sh/supervise /opt/postern/runtime/
COPY init/src/main/sh/ai-agent-init /usr/local/bin/
COPY init/target/lib supervisor/target/lib /opt/postern/runtime/lib/
ENV LANG=C.UTF-8
USER 1000:1000
ENTRYPOINT ["ai-agent-init"]

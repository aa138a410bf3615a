# Typical Station images, for the end-to-end tests. All of them run as root by default.
ARG BASE_IMAGE=debian:bookworm-slim
ARG JDK_IMAGE=eclipse-temurin:25-jdk
ARG NODE_IMAGE=node:24-bookworm-slim

# This resembles node:slim. It has no git, and the home of uid 1000 is on the read-only root file system.
FROM ${NODE_IMAGE} AS node
RUN id 1000 || useradd --uid 1000 --create-home node

# This resembles the maven image, and sets a JVM option that would keep the supervisor's JVM from starting.
FROM ${JDK_IMAGE} AS maven
RUN apt-get update -qq && apt-get install -qq --no-install-recommends curl git >/dev/null && rm -rf /var/lib/apt/lists/* \
    && (id 1000 || useradd --uid 1000 --create-home ubuntu) \
    && ln -s /usr/share/maven/bin/mvn /usr/bin/mvn
COPY maven /usr/share/maven
ENV MAVEN_HOME=/usr/share/maven MAVEN_CONFIG=/root/.m2 JAVA_TOOL_OPTIONS=-XX:+UseParallelGC

# This has a compiler, and the package managers that the other images lack.
FROM ${JDK_IMAGE} AS toolchain
RUN apt-get update -qq && apt-get install -qq --no-install-recommends curl gcc git libc6-dev python3-pip >/dev/null && rm -rf /var/lib/apt/lists/* \
    && ln -s /opt/gradle/bin/gradle /usr/bin/gradle
COPY gradle /opt/gradle

# A database for a sidecar. It runs as any user who has an entry in /etc/passwd, and keeps its data in /tmp.
FROM ${BASE_IMAGE} AS postgres
RUN apt-get update -qq && apt-get install -qq --no-install-recommends postgresql >/dev/null && rm -rf /var/lib/apt/lists/* /var/lib/postgresql \
    && ln -s /usr/lib/postgresql/*/bin/initdb /usr/lib/postgresql/*/bin/postgres /usr/local/bin/ && useradd --uid 1000 app
CMD ["sh", "-c", "initdb --no-sync --username app /tmp/data && exec postgres -D /tmp/data -k /tmp -h '*'"]

FROM ${BASE_IMAGE} AS libcs
RUN apt-get update -qq && apt-get install -qq --no-install-recommends musl >/dev/null \
    && mkdir -p /glibc /musl \
    && cp -L --parents /lib*/ld-linux* /lib/*-linux-gnu/lib[cm].so.6 /lib/*-linux-gnu/libdl.so.2 \
         /lib/*-linux-gnu/libpthread.so.0 /lib/*-linux-gnu/librt.so.1 /glibc \
    && cp -L --parents /lib/ld-musl* /musl

# This image contains only glibc. It has no shell, git, locale or /etc.
FROM scratch AS bare
COPY --from=libcs /glibc /

FROM scratch AS musl
COPY --from=libcs /musl /

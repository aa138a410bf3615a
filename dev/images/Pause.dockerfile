# The pause image of the native cluster, which cannot pull the usual one.
ARG AGENT_IMAGE
FROM ${AGENT_IMAGE} AS agent

FROM scratch
COPY --from=agent /bin/busybox /busybox
ENTRYPOINT ["/busybox", "sleep", "2147483647"]

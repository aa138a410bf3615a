# Holds a pod's namespaces in the native cluster, which cannot pull the usual pause image.
ARG AGENT_IMAGE
FROM ${AGENT_IMAGE} AS agent

FROM scratch
COPY --from=agent /bin/busybox /busybox
ENTRYPOINT ["/busybox", "sleep", "2147483647"]

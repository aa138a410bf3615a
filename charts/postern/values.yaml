image:
  # The registry of both images. `make push REGISTRY=…` sets it in the chart that it publishes.
  # The default, localhost, matches the images that `make images` builds.
  registry: localhost
  # The tag of both images. The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# Pull secrets for the operator and for run pods, as a list of { name: … }.
imagePullSecrets: []

# The namespaces in which this release runs Agents. Each needs its own Secret agent-secrets.
# An empty list means the release's namespace, and ["*"] means all namespaces.
watchNamespaces: []

# A NetworkPolicy for run pods, which denies all ingress and limits egress to DNS and public HTTPS.
# It has no effect in a cluster that does not enforce NetworkPolicy.
networkPolicy:
  enabled: true
  # Allows port 443 of every public address. Set it to false to allow only the entries of `allow`, such as a proxy.
  publicHttps: true
  # Further destinations, such as a forge, a model, a sink or a proxy on a private address or another port.
  # An entry is { cidr: 10.1.2.3/32, port: 3000 }, or { namespace: gitea, port: 3000 } for pods in the cluster.
  # An entry without a port allows all ports. For a Service, give the port of its pods.
  allow: []
  # The address ranges in which run pods may reach DNS servers, in addition to the cluster's own DNS pods.
  # The defaults cover node-local caches, Service addresses and cloud resolvers.
  dnsCidrs: [169.254.0.0/16, 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 100.64.0.0/10, 34.118.224.0/20, "fc00::/7"]
  # Further egress rules, in the format of a NetworkPolicy.
  extraEgress: []

# The deletion of finished Agents that exceed their Station's history limits.
history:
  # Set it to false to keep all finished Agents.
  enabled: true
  # An Agent that succeeded is kept for at least this long after its end.
  succeededMinutes: 60
  # An Agent that failed, or that has kept work, is kept for at least this long after its end.
  failedMinutes: 4320

podMonitor:
  # Creates a PodMonitor for the operator's metrics. This requires the Prometheus Operator.
  enabled: false
  labels: {}

# How Postern connects to git servers, forges, models and sinks.
# The agent receives these settings too, in variables such as HTTPS_PROXY and SSL_CERT_FILE.
network:
  # PEM certificates to trust in addition to the public ones. Set them with --set-file network.caBundle=ca.pem.
  caBundle: ""
  # An HTTP proxy for HTTPS URLs, such as http://proxy.example.com:3128. It must not require a password.
  httpsProxy: ""
  # Host names that bypass the proxy. Each includes its subdomains.
  noProxy: []

crds:
  # Installs and upgrades the CRDs with the chart. Uninstalling the chart leaves the CRDs and your objects in place.
  # Set it to false for a second release in the same cluster, or to manage the CRDs yourself.
  install: true

operator:
  # A full image reference that replaces <registry>/postern-operator:<tag>.
  image: ""
  # One replica is the leader, and the others are on standby.
  replicas: 2
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 512Mi }
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

run:
  # A full image reference that replaces <registry>/postern-agent:<tag>.
  image: ""
  # The maximum size of an Agent's status.output, which holds the end of the agent's log.
  outputBytes: 65536
  resources:
    init:
      requests: { cpu: 100m, memory: 128Mi }
      limits: { memory: 768Mi }
    # These apply to each resource that the Station's template does not set.
    agent:
      requests: { cpu: 250m, memory: 512Mi }
      limits: { memory: 2Gi }
    gateway:
      requests: { cpu: 25m, memory: 64Mi }
      limits: { memory: 96Mi }
    courier:
      requests: { cpu: 50m, memory: 128Mi }
      limits: { memory: 256Mi }

# The Station for recipes that no Station refers to.
defaultStation:
  enabled: true
  deadlineMinutes: 30
  # The concurrency and history limits apply to each recipe separately.
  maxConcurrentRuns: 0
  concurrencyPolicy: Allow
  successfulRunsHistoryLimit: 3
  failedRunsHistoryLimit: 3
  # A pod template, as in a Station. If the container named agent has no image, it runs the agent image.
  template:
    spec:
      containers:
        - name: agent

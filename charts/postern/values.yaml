image:
  # The registry of both images. `make push REGISTRY=…` sets it in the chart that it publishes.
  # The default, localhost, matches the images that `make images` builds.
  registry: localhost
  # The tag of both images. `make push` sets one that changes with their content. The default is the chart's appVersion.
  tag: ""
  # The architecture that both images are built for, which keeps their pods off other nodes. `make push` sets it.
  architecture: ""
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
  # Address ranges that look public but belong to your own network, and so stay closed.
  # A cloud network's IPv6 addresses look public, so public IPv6 is opened only once this list has such a range.
  privateCidrs: []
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

# What the runs that share one credential for GitHub may do together. A run that would exceed a limit waits before it starts.
githubRateLimits:
  # Set it to false for a GitHub Enterprise Server that has no rate limits.
  enabled: true
  # Requests that create content, such as a pull request or a label. GitHub allows 80 a minute and 500 an hour.
  writesPerMinute: 70
  writesPerHour: 450
  # A run makes about ten requests in all, and GitHub allows 5,000 an hour.
  runsPerHour: 400

# The archive keeps a record of every run, with its logs and its kept work. Runs work without it.
archive:
  # Helm leaves the archive out if it finds no storage: no default StorageClass, and nothing set under storage or postgresql.
  enabled: true
  # The volume of the SQLite database. Uninstalling the chart leaves it in place.
  storage:
    size: 10Gi
    # The default is the cluster's default StorageClass. It must be a block device or a local disk, because SQLite does not work on NFS.
    className: ""
    # A PersistentVolumeClaim of your own, in place of the chart's.
    existingClaim: ""
  # A Secret in the release's namespace with a URL such as postgresql://USER:PASSWORD@HOST:5432/DATABASE. If it is set, no volume is used.
  postgresql:
    secretName: ""
    secretKey: url
  # More than one replica needs PostgreSQL.
  replicas: 1
  retention:
    # How long the archive keeps a record.
    days: 400
    # Above this, the oldest logs are removed, then the oldest kept work, and then whole records. Keep it a fifth below the volume's size.
    size: 8Gi
  # History keeps an Agent until the archive has its record, but for at most this long after its end.
  waitMinutes: 1440
  # If other namespaces are watched, these groups may send requests to the archive through the API server. That alone lets them read nothing.
  proxyGroups: ["system:authenticated"]
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    limits: { memory: 512Mi }
  nodeSelector: {}
  tolerations: []

# These settings open the console to people who have no access to the cluster. kubectl agent console needs none of them.
console:
  # The console's public address, such as https://postern.example.com. Pull requests link to it. The default is https://<ingress.host>.
  url: ""
  # An Ingress for the console is created if host is set.
  ingress:
    host: ""
    className: ""
    # The Secret with the host's certificate.
    tlsSecret: ""
    annotations: {}
  # An OAuth application of GitHub or Gitea, whose callback is <url>/auth/callback. Without one, nobody can sign in at that address.
  oauth:
    clientId: ""
    # A Secret in the release's namespace with the client secret.
    secretName: ""
    secretKey: clientSecret
    # The same address as in the recipes' apiUrl, such as https://gitea.example.com/api/v1.
    apiUrl: https://api.github.com
    # Set this if browsers reach the forge at another address than the cluster does.
    webUrl: ""
  # How long a sign-in lasts.
  sessionMinutes: 480

# Webhooks make a spawner poll as soon as something happens on its forge. The spawner needs issues.webhook too.
webhook:
  # Opens a port on each replica, and creates the Service <release>-webhooks for it.
  enabled: false
  # An Ingress for that Service is created if host is set.
  ingress:
    host: ""
    className: ""
    # The Secret with the host's certificate.
    tlsSecret: ""
    annotations: {}

podMonitor:
  # Creates a PodMonitor for the operator's metrics. This requires the Prometheus Operator.
  enabled: false
  labels: {}

prometheusRule:
  # Creates a PrometheusRule with the alerts of alerts.yaml. This requires the Prometheus Operator.
  enabled: false
  labels: {}

# How Postern connects to git servers, forges, models and sinks.
# The agent's own connections use these settings too.
network:
  # PEM certificates to trust in addition to the public ones. Set them with --set-file network.caBundle=ca.pem.
  caBundle: ""
  # An HTTP proxy for HTTPS URLs, such as http://proxy.example.com:3128.
  # It may have a user and a password, which an unrestricted agent and anyone who can read the operator's ConfigMap can then see.
  httpsProxy: ""
  # Hosts that bypass the proxy, in the forms of NO_PROXY. A name includes its subdomains.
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
  # Leaves the user and the group of run pods unset, for a platform that assigns them. The default is true on OpenShift.
  platformChoosesUser: null
  # What an agent can reach outside its pod. The NetworkPolicy must allow these hosts too.
  network:
    # The hosts for a recipe that sets no network.allow. "*" means all public HTTPS servers.
    allow: []
    # Lists of hosts that a recipe can allow as group:NAME, such as { packages: [npm.example.com, "*.cdn.example.com"] }.
    groups: {}
    # Turns the confinement off for each recipe that does not set network.unrestricted, so that only the NetworkPolicy applies.
    unrestricted: false
  budget:
    # What a run's model calls may cost in US dollars, unless its recipe sets budget.maxCostUsd. Set it to null for no limit.
    maxCostUsd: 20
  resources:
    init:
      requests: { cpu: 100m, memory: 128Mi, ephemeral-storage: 1Gi }
      limits: { memory: 768Mi }
    # These apply to each resource that the Station's template does not set.
    agent:
      requests: { cpu: 250m, memory: 512Mi, ephemeral-storage: 4Gi }
      # The limit on storage applies to the pod as a whole, and to each of Postern's volumes.
      limits: { memory: 4Gi, ephemeral-storage: 20Gi }
    gateway:
      requests: { cpu: 25m, memory: 64Mi, ephemeral-storage: 256Mi }
      limits: { memory: 96Mi }
    courier:
      requests: { cpu: 50m, memory: 128Mi, ephemeral-storage: 1Gi }
      limits: { memory: 256Mi }
  # The providers' list prices in US dollars for a million tokens, by API and model id, as of January 2027.
  # cacheRead and cacheWrite default to input. If a call's prompt is longer than longPrompt.tokens, its prices are multiplied by the factors.
  # A model that is not listed counts at the highest prices of its API. Give a model of your own the price 0.
  prices:
    anthropic:
      claude-fable-5-2: { input: 8, output: 40, cacheRead: 0.2, cacheWrite: 10 }
      claude-fable-5-1: { input: 10, output: 50, cacheRead: 0.25, cacheWrite: 12.5 }
      claude-fable-5: { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 }
      claude-opus-5-6: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 }
      claude-opus-5-5: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 }
      claude-opus-5: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 }
      claude-opus-4-8: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 }
      claude-opus-4-7: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 }
      claude-opus-4-6: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 }
      claude-opus-4-5: { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 }
      claude-sonnet-5-6: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 }
      claude-sonnet-5-5: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 }
      claude-sonnet-5: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 }
      claude-sonnet-4-6: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 }
      claude-haiku-5-5: { input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125, longPrompt: { tokens: 100000, inputFactor: 5, outputFactor: 5 } }
      claude-haiku-4-5: { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 }
    openai:
      gpt-6.3-astra: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10, longPrompt: &above-272k { tokens: 272000, inputFactor: 2, outputFactor: 1.5 } }
      gpt-6.2-astra: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10, longPrompt: *above-272k }
      gpt-6.2-sol: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, longPrompt: *above-272k }
      gpt-6.1-sol: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, longPrompt: *above-272k }
      gpt-6.1-terra: { input: 1, output: 5, cacheRead: 0.05, cacheWrite: 1.25, longPrompt: *above-272k }
      gpt-6-astra: { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5, longPrompt: *above-272k }
      gpt-6-sol: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5, longPrompt: *above-272k }
      gpt-6-luna: { input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125, longPrompt: *above-272k }
      gpt-5.6-sol: { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5, longPrompt: *above-272k }
      gpt-5.6-terra: { input: 2, output: 12, cacheRead: 0.2, cacheWrite: 2.5, longPrompt: *above-272k }
      gpt-5.6-luna: { input: 0.2, output: 1.2, cacheRead: 0.02, cacheWrite: 0.25, longPrompt: *above-272k }
      gpt-5.5: { input: 5, output: 30, cacheRead: 0.5, longPrompt: *above-272k }
      gpt-5.5-pro: { input: 30, output: 180, longPrompt: *above-272k }
      gpt-5.4: { input: 2.5, output: 15, cacheRead: 0.25, longPrompt: *above-272k }
      gpt-5.4-mini: { input: 0.75, output: 4.5, cacheRead: 0.075 }
      gpt-5.3-codex: { input: 1.75, output: 14, cacheRead: 0.175 }
      gpt-5.2: { input: 1.75, output: 14, cacheRead: 0.175 }
      gpt-5.1: { input: 1.25, output: 10, cacheRead: 0.125 }
      gpt-5: { input: 1.25, output: 10, cacheRead: 0.125 }
      gpt-5-mini: { input: 0.25, output: 2, cacheRead: 0.025 }
      o3: { input: 2, output: 8, cacheRead: 0.5 }
    gemini:
      gemini-4-argon: { input: 4, output: 20, cacheRead: 0.2 }
      gemini-3.1-pro-preview: { input: 2, output: 12, cacheRead: 0.2, longPrompt: &above-200k { tokens: 200000, inputFactor: 2, outputFactor: 1.5 } }
      gemini-3.8-flash: { input: 1.5, output: 7.5, cacheRead: 0.15 }
      gemini-3.7-flash: { input: 1.5, output: 7.5, cacheRead: 0.15 }
      gemini-3.6-flash: { input: 1.5, output: 7.5, cacheRead: 0.15 }
      gemini-3.5-flash: { input: 1.5, output: 9, cacheRead: 0.15 }
      gemini-3.5-flash-lite: { input: 0.3, output: 2.5, cacheRead: 0.03 }
      gemini-3.1-flash-lite: { input: 0.25, output: 1.5, cacheRead: 0.025 }
      gemini-3-flash-preview: { input: 0.5, output: 3, cacheRead: 0.05 }
      gemini-2.5-pro: { input: 1.25, output: 10, cacheRead: 0.125, longPrompt: *above-200k }
      gemini-2.5-flash: { input: 0.3, output: 2.5, cacheRead: 0.03 }
      gemini-2.5-flash-lite: { input: 0.1, output: 0.4, cacheRead: 0.01 }

# The Station for a recipe that has no Station of its own, and names no shared one in its stationRef.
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

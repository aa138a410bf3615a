# Objects that never run. They set the fields of the release that the runs of UpgradeCheck leave out.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: every-field
  labels: { team: payments }
  annotations: { example.com/owner: Zahlungsverkehr }
spec:
  description: Upgrades a library.
  execution: interactive
  model: claude-sonnet-4-6
  prompt: |
    Upgrade {library}.

    Keep "quotes", $(VARIABLES), tabs (	) and Grüße as they are.
  permission_mode: auto
  allowed_tools: [Read, Edit, "Bash(mvn *)", mcp__docs]
  disallowed_tools: ["Bash(curl *)"]
  max_turns: 40
  shell: true
  budget: { maxTokens: 2000000 }
  resources:
    env: [{ name: NOTE, value: "$(HOME)" }, { name: EMPTY, value: "" }, { name: UNSET }]
    secrets: [{ name: REGISTRY_LOGIN, ref: registry-login }]
    repos:
      - { name: app, url: "https://git.example.com/acme/app.git", ref: develop, token_secret: git.token, submodules: true }
      - { name: docs, url: "https://git.example.com/acme/docs.git", path: /workspace/reference/docs, depth: 1, submodules: false,
          github_app: { id: 4242, key_secret: app.pem } }
      - { name: tools, url: "https://git.example.com/acme/tools.git", github_app: { id: Iv1.client, key_secret: app.pem } }
    mcp_servers:
      - { name: local, transport: stdio, command: serve, args: [--port, "0"], env: [{ name: KEY, ref: local-key }] }
      - { name: docs, transport: http, url: "https://mcp.example.com/docs", headers_secret: docs-login }
      - { name: search, transport: sse, url: "https://mcp.example.com/search", headers: [{ name: X-Key, ref: search-key }] }
  output:
    format: json
    schema: { type: object, required: [risk], properties: { risk: { enum: [low, high] }, score: { type: number, maximum: 0.5 } } }
    select: [{ event: tool_call, tool: Bash }, { event: message, role: assistant, contains: done }]
    sinks:
      - { type: http, url: "https://events.example.com/runs", headers_secret: events-headers }
      - { type: file, path: /workspace/events.jsonl }
      - { type: stdout }
    watch: [{ event: report, path: app/report.md }]
  delivery:
    author: { name: Upgrader, email: upgrader@example.com }
    commitChanges: false
    timeoutMinutes: 5
    policy: { allowPaths: [.github/dependabot.yml], denyPaths: [keys/], denyPatterns: ["stateVersion\\s*="], maxFiles: 12, maxLines: 400 }
    pullRequest:
      apiUrl: https://git.example.com/api/v3
      base: develop
      titleTemplate: Upgrade {library}
      bodyTemplate: "For {library}: {summary}"
      draft: true
      labels: [dependencies]
      reviewers: [acme/platform]
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: file-tools }
spec:
  prompt: Fix it.
  shell: false
  resources: { repos: [{ name: app, url: "https://git.example.com/acme/app.git", token_secret: git.token }] }
  delivery:
    commitChanges: true
    pullRequest: { apiUrl: "https://git.example.com/api/v3", base: main, titleTemplate: Fix it, draft: false, languages: [English, German] }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: every-field }
spec:
  agentDefRef: every-field
  deadlineMinutes: 60
  concurrencyPolicy: Replace
  maxConcurrentRuns: 2
  successfulRunsHistoryLimit: 0
  failedRunsHistoryLimit: 10
  template:
    metadata:
      labels: { team: payments }
      annotations: { example.com/cost-centre: "0042" }
    spec:
      runtimeClassName: gvisor
      priorityClassName: batch
      nodeSelector: { pool: agents }
      tolerations: [{ key: agents, operator: Exists, effect: NoExecute, tolerationSeconds: 30 }]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/arch, operator: In, values: [amd64, arm64] }] }]
      securityContext: { runAsUser: 2000, fsGroup: 2000 }
      imagePullSecrets: [{ name: pull }]
      initContainers:
        - { name: warm-cache, image: maven, command: [mvn, -o, validate], volumeMounts: [{ name: workspace, mountPath: /src }] }
      containers:
        - name: agent
          image: maven
          env:
            - { name: JAVA_TOOL_OPTIONS, value: -Xmx2g }
            - { name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }
          envFrom: [{ secretRef: { name: maven-login, optional: true } }]
          resources: { requests: { cpu: 500m }, limits: { cpu: "2", memory: 4Gi } }
          volumeMounts: [{ name: scratch, mountPath: /scratch }, { name: settings, mountPath: /settings, readOnly: true }]
        - name: database
          image: postgres
          ports: [{ name: sql, containerPort: 5432 }]
          startupProbe: { tcpSocket: { port: 5432 } }
          readinessProbe: { tcpSocket: { port: sql }, periodSeconds: 2 }
      volumes:
        - { name: scratch, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
        - { name: settings, configMap: { name: maven-settings, defaultMode: 292 } }

apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: upgrader, namespace: ai-agents }
spec:
  prompt: "Upgrade {library}. {git_credential} and {unknown} stay."
  allowed_tools: [Read, "Bash(mvn *)"]
  max_turns: 20
  resources:
    repos:
      - { name: app, url: "https://git.example.com/bot/app.git", ref: develop, token_secret: git.token }
      - { name: docs, url: acme/docs, path: /workspace/reference/docs, github_app: { id: 4242, key_secret: app.pem }, depth: 1 }
    env: [{ name: NOTE, value: "$(HOME)" }]
    secrets: [{ name: ANTHROPIC_API_KEY, ref: team-key }]
  delivery:
    pullRequest:
      base: main
      titleTemplate: "@release: upgrade {library}"
      bodyTemplate: "For {library}: {summary} Thanks."
      labels: [dependencies]
      apiUrl: "https://git.example.com/api/v3/"
    policy: { maxFiles: 12, denyPaths: [keys/] }
    author: { name: Upgrader, email: upgrader@example.com }
    timeoutMinutes: 1
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: java, namespace: ai-agents }
spec:
  agentDefRef: upgrader
  deadlineMinutes: 60
  template:
    metadata:
      labels: { team: payments, agents.re-cinq.com/agent: overruled }
    spec:
      runtimeClassName: gvisor
      nodeSelector: { pool: agents }
      securityContext: { runAsUser: 2000 }
      initContainers:
        - { name: warm-cache, image: maven, volumeMounts: [{ name: workspace, mountPath: /src }] }
      containers:
        - name: agent
          image: maven
          command: [replaced]
          env: [{ name: JAVA_TOOL_OPTIONS, value: -Xmx2g }]
          envFrom: [{ secretRef: { name: maven-login } }]
          resources: { limits: { memory: 4Gi } }
          volumeMounts: [{ name: scratch, mountPath: /tmp/ }]
        - { name: database, image: postgres }
      volumes:
        - { name: scratch, emptyDir: { medium: Memory } }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Agent
metadata: { name: a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label, namespace: ai-agents, uid: the-uid }
spec:
  stationRef: java
  taskId: T-1
  targetRepo: acme/app
  parameters: { library: "@acme/ui {library}", git_credential: run-credential, git_credential_url: "https://broker.example.com/token" }

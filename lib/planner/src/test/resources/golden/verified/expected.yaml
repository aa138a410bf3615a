---
apiVersion: "v1"
kind: "Secret"
metadata:
  annotations:
    agents.re-cinq.com/agent: "tested-1"
    agents.re-cinq.com/agent-definition: "tested"
    agents.re-cinq.com/station: "node"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "tested-1"
    agents.re-cinq.com/agent-definition: "tested"
    agents.re-cinq.com/station: "node"
  name: "agent-plan-69cb3ec759bc3a3522ad"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "tested-1"
    uid: "the-uid"
immutable: true
stringData:
  agent.json: "{\"cli\":{\"id\":\"claude\",\"model\":\"sonnet\",\"command\":[],\"\
    tools\":{\"bypassPermissions\":false,\"allowed\":[\"Read\",\"Glob\",\"Grep\",\"\
    Edit\",\"Write\",\"NotebookEdit\",\"Bash\",\"Skill\"],\"disallowed\":[],\"shell\"\
    :true},\"mcpServers\":[]},\"directory\":\"app\",\"environment\":{\"env\":{\"AGENT_NAME\"\
    :\"tested-1\",\"BRANCH_NAME\":\"agent/tested-1\",\"DELIVERY_RULES\":\"Nothing\
    \ is delivered if any commit breaks a rule, even if a later commit undoes it.\
    \ Paths are in gitignore syntax.\\n- Do not add, change or delete CI definitions:\
    \ /.github /.gitea /.forgejo /.gitlab *.gitlab-ci.yml Jenkinsfile Jenkinsfile.*\
    \ *.jenkinsfile /.circleci /.buildkite /.tekton /.teamcity /.semaphore /.woodpecker*\
    \ /.drone.* /.travis.yml /.cirrus.* /appveyor.yml /.appveyor.yml /azure-pipelines*.yml\
    \ /azure-pipelines*.yaml /.azure-pipelines /bitbucket-pipelines.yml /cloudbuild.yaml\
    \ /cloudbuild.yml /buildspec.yml /buildspec.yaml\\n- Do not add, change or delete\
    \ agent configuration: .claude .claude.json .claude-plugin .mcp.json .codex .agents\
    \ .gemini .opencode opencode.json opencode.jsonc .cursor **/.vscode/mcp.json\\\
    n- Do not add, change or delete private key files: id_rsa id_dsa id_ecdsa id_ecdsa_sk\
    \ id_ed25519 id_ed25519_sk *.key *.ppk *.p12 *.pfx *.jks *.keystore\\n- Do not\
    \ add, change or delete submodule and LFS settings: /.gitmodules /.lfsconfig\\\
    n- Do not change a submodule or a file in Git LFS, or commit a nested repository.\\\
    n- Put no credential or secret in a file, a commit message or your summary.\\\
    n\",\"STATION_NAME\":\"node\",\"TARGET_REPO\":\"acme/app\",\"TASK_ID\":\"\",\"\
    WORKSPACE_DIR\":\"/workspace\"},\"secrets\":{\"NPM_TOKEN\":\"npm\",\"OPENAI_API_KEY\"\
    :\"openai\"},\"stationSecrets\":[],\"withheld\":[\"ANTHROPIC_API_KEY\",\"ANTHROPIC_AUTH_TOKEN\"\
    ,\"ANTHROPIC_BASE_URL\",\"ANTHROPIC_CUSTOM_HEADERS\",\"CLAUDE_CODE_OAUTH_TOKEN\"\
    ,\"CODEX_API_KEY\",\"GEMINI_API_KEY\",\"GEMINI_CLI_CUSTOM_HEADERS\",\"GOOGLE_API_KEY\"\
    ,\"GOOGLE_GENERATIVE_AI_API_KEY\",\"OPENAI_API_KEY\",\"OPENAI_CUSTOM_HEADERS\"\
    ]},\"setup\":{\"name\":\"setup\",\"commands\":[\"npm ci\"],\"timeoutSeconds\"\
    :1800},\"skills\":[{\"description\":\"the folder ./tools/skills of the repo app\"\
    ,\"root\":\"/workspace/app\",\"path\":\"tools/skills\"},{\"description\":\"the\
    \ ConfigMap team-skills\",\"root\":\"/postern/skills/team-skills\",\"path\":\"\
    \"}],\"deadlineSeconds\":1800,\"output\":{\"format\":\"STREAM_JSON\",\"select\"\
    :[],\"selectInLog\":false,\"watch\":[]},\"allowedHosts\":[\"npm.example.com\"\
    ],\"delivery\":{\"branches\":{\"head\":\"agent/tested-1\",\"base\":\"main\"},\"\
    author\":{\"name\":\"Postern\",\"email\":\"postern@noreply.invalid\"},\"commitChanges\"\
    :false,\"rules\":\"Nothing is delivered if any commit breaks a rule, even if a\
    \ later commit undoes it. Paths are in gitignore syntax.\\n- Do not add, change\
    \ or delete CI definitions: /.github /.gitea /.forgejo /.gitlab *.gitlab-ci.yml\
    \ Jenkinsfile Jenkinsfile.* *.jenkinsfile /.circleci /.buildkite /.tekton /.teamcity\
    \ /.semaphore /.woodpecker* /.drone.* /.travis.yml /.cirrus.* /appveyor.yml /.appveyor.yml\
    \ /azure-pipelines*.yml /azure-pipelines*.yaml /.azure-pipelines /bitbucket-pipelines.yml\
    \ /cloudbuild.yaml /cloudbuild.yml /buildspec.yml /buildspec.yaml\\n- Do not add,\
    \ change or delete agent configuration: .claude .claude.json .claude-plugin .mcp.json\
    \ .codex .agents .gemini .opencode opencode.json opencode.jsonc .cursor **/.vscode/mcp.json\\\
    n- Do not add, change or delete private key files: id_rsa id_dsa id_ecdsa id_ecdsa_sk\
    \ id_ed25519 id_ed25519_sk *.key *.ppk *.p12 *.pfx *.jks *.keystore\\n- Do not\
    \ add, change or delete submodule and LFS settings: /.gitmodules /.lfsconfig\\\
    n- Do not change a submodule or a file in Git LFS, or commit a nested repository.\\\
    n- Put no credential or secret in a file, a commit message or your summary.\\\
    n\",\"checks\":[{\"name\":\"lint\",\"commands\":[\"npm run lint\"],\"timeoutSeconds\"\
    :900},{\"name\":\"test\",\"commands\":[\"npm test\"],\"timeoutSeconds\":1200}],\"\
    maxRounds\":3,\"controlPort\":17678,\"verified\":true},\"gateway\":{\"model\"\
    :{\"api\":\"ANTHROPIC\",\"gatewayOnlyVariables\":[]},\"caBundle\":\"\",\"controlPort\"\
    :17679}}"
  courier.json: "{\"run\":\"ai-agents/tested-1\",\"uid\":\"the-uid\",\"source\":{\"\
    type\":\"FromSupervisor\",\"port\":17678,\"resultTimeoutSeconds\":1955,\"maxRounds\"\
    :3},\"remote\":{\"url\":\"https://github.com/acme/app.git\",\"name\":{\"owner\"\
    :\"acme\",\"name\":\"app\"},\"credential\":{\"type\":\"Token\",\"key\":\"GH_TOKEN_APP\"\
    }},\"branches\":{\"head\":\"agent/tested-1\",\"base\":\"main\"},\"pullRequest\"\
    :{\"target\":{\"kind\":\"github\",\"apiUrl\":\"https://api.github.com\",\"repo\"\
    :{\"owner\":\"acme\",\"name\":\"app\"}},\"title\":{\"literals\":[\"[7] \",\"\"\
    ],\"slots\":[\"TITLE\"]},\"body\":{\"literals\":[\"\",\"\"],\"slots\":[\"SUMMARY\"\
    ]},\"draft\":false,\"labels\":[],\"reviewers\":[],\"mustBeOpen\":false,\"foreign\"\
    :false},\"commits\":{\"author\":{\"name\":\"Postern\",\"email\":\"postern@noreply.invalid\"\
    },\"message\":{\"literals\":[\"fix: \",\"\\n\\nRefs: #7\"],\"slots\":[\"TITLE\"\
    ]},\"signOff\":false,\"signingKey\":\"bot-ssh-key\",\"signWithApp\":false},\"\
    policy\":{\"denyPaths\":[],\"allowPaths\":[],\"denyPatterns\":[]},\"verifier\"\
    :{\"port\":17681,\"setup\":{\"name\":\"setup\",\"commands\":[\"npm ci\"],\"timeoutSeconds\"\
    :1800},\"checks\":[{\"name\":\"lint\",\"commands\":[\"npm run lint\"],\"timeoutSeconds\"\
    :900},{\"name\":\"test\",\"commands\":[\"npm test\"],\"timeoutSeconds\":1200}],\"\
    timeoutSeconds\":4500,\"draftOnFailure\":false},\"model\":\"sonnet\",\"network\"\
    :{\"caBundle\":\"\",\"noProxy\":[]},\"timeoutSeconds\":600}"
  gateway.json: "{\"model\":{\"api\":\"ANTHROPIC\",\"values\":{},\"mapped\":{},\"\
    defaultKeys\":[\"ANTHROPIC_API_KEY\",\"CLAUDE_CODE_OAUTH_TOKEN\"],\"web\":\"NONE\"\
    ,\"limits\":{\"maxCostUsd\":20.0,\"costIsDefault\":true},\"prices\":{\"claude-sonnet-4-6\"\
    :{\"input\":3.0,\"output\":15.0}},\"overloadSeconds\":0},\"proxy\":{\"allow\"\
    :[\"npm.example.com\"],\"privateCidrs\":[],\"port\":17680},\"mcpServers\":[],\"\
    controlPort\":17679}"
  init.json: "{\"clones\":[{\"remote\":{\"url\":\"https://github.com/acme/app.git\"\
    ,\"name\":{\"owner\":\"acme\",\"name\":\"app\"},\"credential\":{\"type\":\"Token\"\
    ,\"key\":\"GH_TOKEN_APP\"}},\"path\":\"app\",\"submodules\":false,\"tokenVariable\"\
    :\"GH_TOKEN_APP\",\"allow\":[]}],\"delivery\":{\"branches\":{\"head\":\"agent/tested-1\"\
    ,\"base\":\"main\"},\"continueBranch\":false,\"generatedBranch\":true,\"target\"\
    :{\"kind\":\"github\",\"apiUrl\":\"https://api.github.com\",\"repo\":{\"owner\"\
    :\"acme\",\"name\":\"app\"}},\"mustBeOpen\":false,\"redelivery\":false,\"signed\"\
    :true,\"verified\":true,\"merge\":\"NONE\"},\"author\":{\"name\":\"Postern\",\"\
    email\":\"postern@noreply.invalid\"},\"staged\":[\"runtime\",\"cli/claude\"],\"\
    network\":{\"caBundle\":\"\",\"noProxy\":[]},\"retrySeconds\":120,\"inputs\":{\"\
    files\":[],\"attachments\":[]}}"
  passwd: |
    root:x:0:0:root:/root:/bin/sh
    agent:x:1000:1000:agent:/home/agent:/bin/sh
  prompt: "Fix 7."
  rules.json: "{\"disableAllHooks\":true,\"disableBundledSkills\":true,\"disableSkillShellExecution\"\
    :true,\"enabledPlugins\":{\"cc-plugin-plugin-authoring@builtin\":false},\"permissions\"\
    :{\"deny\":[\"Edit(//**/.git)\",\"Edit(//**/.git/**)\",\"Edit(//**/.claude)\"\
    ,\"Edit(//**/.claude/**)\",\"Read(//proc/**)\"]}}"
  verifier.json: "{\"directory\":\"app\",\"environment\":{\"env\":{\"AGENT_NAME\"\
    :\"tested-1\",\"BRANCH_NAME\":\"agent/tested-1\",\"STATION_NAME\":\"node\",\"\
    TARGET_REPO\":\"acme/app\",\"TASK_ID\":\"\",\"WORKSPACE_DIR\":\"/workspace\"},\"\
    secrets\":{\"NPM_TOKEN\":\"npm\"},\"stationSecrets\":[],\"withheld\":[\"ANTHROPIC_API_KEY\"\
    ,\"ANTHROPIC_AUTH_TOKEN\",\"ANTHROPIC_BASE_URL\",\"ANTHROPIC_CUSTOM_HEADERS\"\
    ,\"CLAUDE_CODE_OAUTH_TOKEN\",\"CODEX_API_KEY\",\"GEMINI_API_KEY\",\"GEMINI_CLI_CUSTOM_HEADERS\"\
    ,\"GOOGLE_API_KEY\",\"GOOGLE_GENERATIVE_AI_API_KEY\",\"OPENAI_API_KEY\",\"OPENAI_CUSTOM_HEADERS\"\
    ]},\"setup\":{\"name\":\"setup\",\"commands\":[\"npm ci\"],\"timeoutSeconds\"\
    :1800},\"checks\":[{\"name\":\"lint\",\"commands\":[\"npm run lint\"],\"timeoutSeconds\"\
    :900},{\"name\":\"test\",\"commands\":[\"npm test\"],\"timeoutSeconds\":1200}],\"\
    writableFolders\":[\"/home/agent\",\"/tmp\",\"/dev/shm\",\"/home/agent/.npm\"\
    ,\"/run/postgresql\"],\"readOnlyMounts\":[\"/home/agent/.npmrc\",\"/tools\"],\"\
    closedNetwork\":{\"proxy\":\"http://127.0.0.1:17680\"},\"controlPort\":17681}"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    agents.re-cinq.com/agent: "tested-1"
    agents.re-cinq.com/agent-definition: "tested"
    agents.re-cinq.com/station: "node"
    agents.re-cinq.com/destination: "{\"repository\":{\"apiUrl\":\"https://api.github.com\"\
      ,\"name\":\"acme/app\",\"secretKey\":\"GH_TOKEN_APP\"},\"source\":\"acme/app\"\
      ,\"branch\":\"agent/tested-1\",\"base\":\"main\"}"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "tested-1"
    agents.re-cinq.com/agent-definition: "tested"
    agents.re-cinq.com/station: "node"
  name: "agent-job-tested-1"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "tested-1"
    uid: "the-uid"
spec:
  backoffLimit: 0
  podReplacementPolicy: "Failed"
  template:
    metadata:
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
        karpenter.sh/do-not-disrupt: "true"
        kubectl.kubernetes.io/default-container: "agent"
        linkerd.io/inject: "disabled"
        agents.re-cinq.com/agent: "tested-1"
        agents.re-cinq.com/agent-definition: "tested"
        agents.re-cinq.com/station: "node"
      labels:
        sidecar.istio.io/inject: "false"
        agents.re-cinq.com/component: "job"
        agents.re-cinq.com/agent: "tested-1"
        agents.re-cinq.com/agent-definition: "tested"
        agents.re-cinq.com/station: "node"
    spec:
      activeDeadlineSeconds: 10800
      automountServiceAccountToken: false
      containers:
      - args:
        - "courier"
        command:
        - "ai-agent-init"
        image: "postern-agent"
        imagePullPolicy: "IfNotPresent"
        name: "courier"
        resources:
          limits:
            memory: "256Mi"
          requests:
            cpu: "50m"
            memory: "128Mi"
            ephemeral-storage: "1Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 1000
        volumeMounts:
        - mountPath: "/postern/plan"
          name: "postern-plan-courier"
          readOnly: true
        - mountPath: "/postern/outbox"
          name: "outbox"
          readOnly: true
        - mountPath: "/postern/courier"
          name: "courier"
        - mountPath: "/tmp"
          name: "postern-courier-tmp"
        - mountPath: "/postern/secrets"
          name: "postern-secrets-courier"
          readOnly: true
        - mountPath: "/postern/scanned/agent-secrets"
          name: "postern-scanned-0"
          readOnly: true
      - args:
        - "verifier"
        command:
        - "/postern/stage/runtime/busybox"
        - "sh"
        - "/postern/stage/runtime/supervise"
        env:
        - name: "HOME"
          value: "/home/agent"
        - name: "PGHOST"
          value: "localhost"
        - name: "POSTERN_SECRET_npm"
          valueFrom:
            secretKeyRef:
              key: "npm"
              name: "agent-secrets"
              optional: true
        image: "node:24"
        name: "verifier"
        resources:
          limits:
            cpu: "3"
            ephemeral-storage: "20Gi"
            memory: "8Gi"
          requests:
            cpu: "3"
            ephemeral-storage: "16Mi"
            memory: "64Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 1000
        volumeMounts:
        - mountPath: "/postern/plan"
          name: "postern-plan-verifier"
          readOnly: true
        - mountPath: "/etc/passwd"
          name: "postern-plan-verifier"
          readOnly: true
          subPath: "passwd"
        - mountPath: "/postern/stage"
          name: "postern-stage"
          readOnly: true
        - mountPath: "/postern/courier/base.git"
          name: "courier"
          readOnly: true
          subPath: "base.git"
        - mountPath: "/workspace"
          name: "postern-verifier-workspace"
        - mountPath: "/home/agent"
          name: "postern-verifier-0"
        - mountPath: "/tmp"
          name: "postern-verifier-1"
        - mountPath: "/dev/shm"
          name: "postern-verifier-2"
        - mountPath: "/home/agent/.npm"
          name: "postern-verifier-3"
        - mountPath: "/run/postgresql"
          name: "postern-verifier-4"
        - mountPath: "/home/agent/.npmrc"
          name: "npmrc"
          readOnly: true
          subPath: "npmrc"
        - mountPath: "/tools"
          name: "tools"
          readOnly: true
      - command:
        - "ai-agent-gateway"
        image: "postern-agent"
        imagePullPolicy: "IfNotPresent"
        name: "gateway"
        resources:
          limits:
            memory: "96Mi"
          requests:
            cpu: "25m"
            memory: "64Mi"
            ephemeral-storage: "256Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 1000
        volumeMounts:
        - mountPath: "/postern/plan"
          name: "postern-plan-gateway"
          readOnly: true
        - mountPath: "/tmp"
          name: "postern-gateway-tmp"
        - mountPath: "/postern/secrets"
          name: "postern-secrets-gateway"
          readOnly: true
      - command:
        - "/postern/stage/runtime/busybox"
        - "sh"
        - "/postern/stage/runtime/supervise"
        env:
        - name: "HOME"
          value: "/home/agent"
        - name: "PGHOST"
          value: "localhost"
        - name: "POSTERN_SECRET_npm"
          valueFrom:
            secretKeyRef:
              key: "npm"
              name: "agent-secrets"
              optional: true
        - name: "POSTERN_SECRET_openai"
          valueFrom:
            secretKeyRef:
              key: "openai"
              name: "agent-secrets"
              optional: true
        image: "node:24"
        name: "agent"
        ports:
        - containerPort: 3000
        resources:
          limits:
            cpu: "2"
            memory: "4Gi"
            nvidia.com/gpu: "1"
            ephemeral-storage: "20Gi"
          requests:
            ephemeral-storage: "4Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: false
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 1000
        volumeMounts:
        - mountPath: "/postern/plan"
          name: "postern-plan-agent"
          readOnly: true
        - mountPath: "/etc/passwd"
          name: "postern-plan-agent"
          readOnly: true
          subPath: "passwd"
        - mountPath: "/postern/stage"
          name: "postern-stage"
          readOnly: true
        - mountPath: "/workspace"
          name: "workspace"
        - mountPath: "/home/agent"
          name: "postern-home"
        - mountPath: "/tmp"
          name: "postern-tmp"
        - mountPath: "/postern/outbox"
          name: "outbox"
        - mountPath: "/postern/skills/team-skills"
          name: "postern-skills-0"
          readOnly: true
        - mountPath: "/home/agent/.npm"
          name: "cache"
        - mountPath: "/home/agent/.npmrc"
          name: "npmrc"
          subPath: "npmrc"
        - mountPath: "/tools"
          name: "tools"
          readOnly: true
        - mountPath: "/run/postgresql"
          name: "socket"
          readOnly: true
      enableServiceLinks: false
      imagePullSecrets:
      - name: "pull"
      initContainers:
      - command:
        - "ai-agent-init"
        image: "postern-agent"
        imagePullPolicy: "IfNotPresent"
        name: "init"
        resources:
          limits:
            memory: "768Mi"
          requests:
            cpu: "100m"
            memory: "128Mi"
            ephemeral-storage: "1Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 1000
        volumeMounts:
        - mountPath: "/postern/plan"
          name: "postern-plan-init"
          readOnly: true
        - mountPath: "/workspace"
          name: "workspace"
        - mountPath: "/postern/stage"
          name: "postern-stage"
        - mountPath: "/postern/secrets"
          name: "postern-secrets-init"
          readOnly: true
        - mountPath: "/postern/courier"
          name: "courier"
        - mountPath: "/postern/verifier"
          name: "postern-verifier-workspace"
      - image: "tools"
        name: "tools"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
        volumeMounts:
        - mountPath: "/tools"
          name: "tools"
      - image: "postgres"
        name: "db"
        restartPolicy: "Always"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
        volumeMounts:
        - mountPath: "/run/postgresql"
          name: "socket"
      restartPolicy: "Never"
      schedulingGates:
      - name: "agents.re-cinq.com/recorded"
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile:
          type: "RuntimeDefault"
      tolerations:
      - effect: "NoExecute"
        key: "node.kubernetes.io/not-ready"
        operator: "Exists"
        tolerationSeconds: 60
      - effect: "NoExecute"
        key: "node.kubernetes.io/unreachable"
        operator: "Exists"
        tolerationSeconds: 60
      volumes:
      - name: "cache"
        persistentVolumeClaim:
          claimName: "npm"
      - configMap:
          name: "npmrc"
        name: "npmrc"
      - emptyDir: {}
        name: "tools"
      - emptyDir: {}
        name: "socket"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "courier"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "outbox"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-courier-tmp"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-gateway-tmp"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-home"
      - name: "postern-plan-agent"
        secret:
          items:
          - key: "agent.json"
            path: "plan.json"
          - key: "passwd"
            path: "passwd"
          - key: "prompt"
            path: "prompt"
          - key: "rules.json"
            path: "rules.json"
          secretName: "agent-plan-69cb3ec759bc3a3522ad"
      - name: "postern-plan-courier"
        secret:
          items:
          - key: "courier.json"
            path: "plan.json"
          secretName: "agent-plan-69cb3ec759bc3a3522ad"
      - name: "postern-plan-gateway"
        secret:
          items:
          - key: "gateway.json"
            path: "plan.json"
          secretName: "agent-plan-69cb3ec759bc3a3522ad"
      - name: "postern-plan-init"
        secret:
          items:
          - key: "init.json"
            path: "plan.json"
          secretName: "agent-plan-69cb3ec759bc3a3522ad"
      - name: "postern-plan-verifier"
        secret:
          items:
          - key: "passwd"
            path: "passwd"
          - key: "verifier.json"
            path: "plan.json"
          secretName: "agent-plan-69cb3ec759bc3a3522ad"
      - name: "postern-scanned-0"
        secret:
          items:
          - key: "ANTHROPIC_API_KEY"
            path: "ANTHROPIC_API_KEY"
          - key: "CLAUDE_CODE_OAUTH_TOKEN"
            path: "CLAUDE_CODE_OAUTH_TOKEN"
          - key: "GH_TOKEN_APP"
            path: "GH_TOKEN_APP"
          - key: "bot-ssh-key"
            path: "bot-ssh-key"
          - key: "npm"
            path: "npm"
          - key: "openai"
            path: "openai"
          optional: true
          secretName: "agent-secrets"
      - name: "postern-secrets-courier"
        secret:
          items:
          - key: "GH_TOKEN_APP"
            path: "GH_TOKEN_APP"
          - key: "bot-ssh-key"
            path: "bot-ssh-key"
          optional: true
          secretName: "agent-secrets"
      - name: "postern-secrets-gateway"
        secret:
          items:
          - key: "ANTHROPIC_API_KEY"
            path: "ANTHROPIC_API_KEY"
          - key: "CLAUDE_CODE_OAUTH_TOKEN"
            path: "CLAUDE_CODE_OAUTH_TOKEN"
          optional: true
          secretName: "agent-secrets"
      - name: "postern-secrets-init"
        secret:
          items:
          - key: "GH_TOKEN_APP"
            path: "GH_TOKEN_APP"
          optional: true
          secretName: "agent-secrets"
      - configMap:
          name: "team-skills"
          optional: true
        name: "postern-skills-0"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-stage"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-tmp"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-verifier-0"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-verifier-1"
      - emptyDir:
          medium: "Memory"
          sizeLimit: "20Gi"
        name: "postern-verifier-2"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-verifier-3"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-verifier-4"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-verifier-workspace"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "workspace"

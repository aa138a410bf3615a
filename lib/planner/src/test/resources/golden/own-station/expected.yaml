---
apiVersion: "v1"
kind: "Secret"
metadata:
  annotations:
    agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
    agents.re-cinq.com/agent-definition: "upgrader"
    agents.re-cinq.com/station: "java"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-2fb9e6dce6"
    agents.re-cinq.com/agent-definition: "upgrader"
    agents.re-cinq.com/station: "java"
  name: "agent-plan-ec333bc52d5902163f8b"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
    uid: "the-uid"
immutable: true
stringData:
  agent.json: "{\"cli\":{\"id\":\"claude\",\"model\":\"sonnet\",\"command\":[],\"\
    tools\":{\"bypassPermissions\":false,\"allowed\":[\"Read\",\"Bash(mvn *)\"],\"\
    disallowed\":[],\"shell\":true},\"maxTurns\":20,\"mcpServers\":[]},\"directory\"\
    :\"app\",\"environment\":{\"env\":{\"AGENT_NAME\":\"a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"BRANCH_NAME\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"DELIVERY_RULES\":\"Nothing is delivered if any commit breaks a rule, even if\
    \ a later commit undoes it. Paths are in gitignore syntax.\\n- Do not add, change\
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
    n- Do not add, change or delete: keys/\\n- The whole pull request may change at\
    \ most 12 files.\\n\",\"NOTE\":\"$(HOME)\",\"STATION_NAME\":\"java\",\"TARGET_REPO\"\
    :\"acme/app\",\"TASK_ID\":\"T-1\",\"WORKSPACE_DIR\":\"/workspace\"},\"secrets\"\
    :{},\"stationSecrets\":[],\"withheld\":[\"ANTHROPIC_API_KEY\",\"ANTHROPIC_AUTH_TOKEN\"\
    ,\"ANTHROPIC_BASE_URL\",\"ANTHROPIC_CUSTOM_HEADERS\",\"CLAUDE_CODE_OAUTH_TOKEN\"\
    ,\"CODEX_API_KEY\",\"GEMINI_API_KEY\",\"GEMINI_CLI_CUSTOM_HEADERS\",\"GOOGLE_API_KEY\"\
    ,\"GOOGLE_GENERATIVE_AI_API_KEY\",\"OPENAI_API_KEY\",\"OPENAI_CUSTOM_HEADERS\"\
    ]},\"skills\":[],\"deadlineSeconds\":3600,\"output\":{\"format\":\"STREAM_JSON\"\
    ,\"select\":[],\"selectInLog\":false,\"watch\":[]},\"allowedHosts\":[],\"delivery\"\
    :{\"branches\":{\"head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"author\":{\"name\":\"Upgrader\",\"email\":\"upgrader@example.com\"\
    },\"commitChanges\":false,\"rules\":\"Nothing is delivered if any commit breaks\
    \ a rule, even if a later commit undoes it. Paths are in gitignore syntax.\\n-\
    \ Do not add, change or delete CI definitions: /.github /.gitea /.forgejo /.gitlab\
    \ *.gitlab-ci.yml Jenkinsfile Jenkinsfile.* *.jenkinsfile /.circleci /.buildkite\
    \ /.tekton /.teamcity /.semaphore /.woodpecker* /.drone.* /.travis.yml /.cirrus.*\
    \ /appveyor.yml /.appveyor.yml /azure-pipelines*.yml /azure-pipelines*.yaml /.azure-pipelines\
    \ /bitbucket-pipelines.yml /cloudbuild.yaml /cloudbuild.yml /buildspec.yml /buildspec.yaml\\\
    n- Do not add, change or delete agent configuration: .claude .claude.json .claude-plugin\
    \ .mcp.json .codex .agents .gemini .opencode opencode.json opencode.jsonc .cursor\
    \ **/.vscode/mcp.json\\n- Do not add, change or delete private key files: id_rsa\
    \ id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.key *.ppk *.p12 *.pfx\
    \ *.jks *.keystore\\n- Do not add, change or delete submodule and LFS settings:\
    \ /.gitmodules /.lfsconfig\\n- Do not change a submodule or a file in Git LFS,\
    \ or commit a nested repository.\\n- Put no credential or secret in a file, a\
    \ commit message or your summary.\\n- Do not add, change or delete: keys/\\n-\
    \ The whole pull request may change at most 12 files.\\n\",\"checks\":[],\"maxRounds\"\
    :3,\"controlPort\":17678,\"verified\":false},\"gateway\":{\"model\":{\"api\":\"\
    ANTHROPIC\",\"gatewayOnlyVariables\":[\"ANTHROPIC_API_KEY\"]},\"caBundle\":\"\"\
    ,\"controlPort\":17679}}"
  courier.json: "{\"run\":\"ai-agents/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"uid\":\"the-uid\",\"source\":{\"type\":\"FromSupervisor\",\"port\":17678,\"\
    resultTimeoutSeconds\":3755,\"maxRounds\":3},\"remote\":{\"url\":\"https://git.example.com/bot/app.git\"\
    ,\"name\":{\"owner\":\"bot\",\"name\":\"app\"},\"credential\":{\"type\":\"Broker\"\
    ,\"url\":\"https://broker.example.com/token\",\"credential\":\"run-credential\"\
    }},\"recipeRef\":\"develop\",\"branches\":{\"head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"pullRequest\":{\"target\":{\"kind\":\"github\",\"apiUrl\"\
    :\"https://git.example.com/api/v3\",\"repo\":{\"owner\":\"acme\",\"name\":\"app\"\
    }},\"title\":{\"literals\":[\"@release: upgrade @⁠acme/ui {library}\"],\"slots\"\
    :[]},\"body\":{\"literals\":[\"For @⁠acme/ui {library}: \",\" Thanks.\"],\"slots\"\
    :[\"SUMMARY\"]},\"draft\":false,\"labels\":[\"dependencies\"],\"reviewers\":[],\"\
    mustBeOpen\":false,\"foreign\":false},\"commits\":{\"author\":{\"name\":\"Upgrader\"\
    ,\"email\":\"upgrader@example.com\"},\"signOff\":false,\"signWithApp\":false},\"\
    policy\":{\"maxFiles\":12,\"denyPaths\":[\"keys/\"],\"allowPaths\":[],\"denyPatterns\"\
    :[]},\"model\":\"sonnet\",\"network\":{\"caBundle\":\"\",\"noProxy\":[]},\"timeoutSeconds\"\
    :60}"
  gateway.json: "{\"model\":{\"api\":\"ANTHROPIC\",\"values\":{},\"mapped\":{\"ANTHROPIC_API_KEY\"\
    :\"team-key\"},\"defaultKeys\":[\"ANTHROPIC_API_KEY\",\"CLAUDE_CODE_OAUTH_TOKEN\"\
    ],\"web\":\"NONE\",\"limits\":{\"maxCostUsd\":20.0,\"costIsDefault\":true},\"\
    prices\":{\"claude-sonnet-4-6\":{\"input\":3.0,\"output\":15.0}},\"overloadSeconds\"\
    :0},\"proxy\":{\"allow\":[],\"privateCidrs\":[],\"port\":17680},\"mcpServers\"\
    :[],\"controlPort\":17679}"
  init.json: "{\"clones\":[{\"remote\":{\"url\":\"https://git.example.com/bot/app.git\"\
    ,\"name\":{\"owner\":\"bot\",\"name\":\"app\"},\"credential\":{\"type\":\"Broker\"\
    ,\"url\":\"https://broker.example.com/token\",\"credential\":\"run-credential\"\
    }},\"path\":\"app\",\"ref\":\"develop\",\"submodules\":false,\"tokenVariable\"\
    :\"git.token\",\"allow\":[]},{\"remote\":{\"url\":\"https://github.com/acme/docs.git\"\
    ,\"name\":{\"owner\":\"acme\",\"name\":\"docs\"},\"credential\":{\"type\":\"App\"\
    ,\"id\":\"4242\",\"key\":\"app.pem\",\"forgeKind\":\"github\",\"apiUrl\":\"https://api.github.com\"\
    }},\"path\":\"reference/docs\",\"depth\":1,\"submodules\":false,\"allow\":[]}],\"\
    delivery\":{\"branches\":{\"head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"continueBranch\":false,\"generatedBranch\":true,\"recipeRef\"\
    :\"develop\",\"target\":{\"kind\":\"github\",\"apiUrl\":\"https://git.example.com/api/v3\"\
    ,\"repo\":{\"owner\":\"acme\",\"name\":\"app\"}},\"mustBeOpen\":false,\"redelivery\"\
    :false,\"signed\":false,\"verified\":false,\"merge\":\"NONE\"},\"author\":{\"\
    name\":\"Upgrader\",\"email\":\"upgrader@example.com\"},\"staged\":[\"runtime\"\
    ,\"cli/claude\"],\"network\":{\"caBundle\":\"\",\"noProxy\":[]},\"retrySeconds\"\
    :60,\"inputs\":{\"files\":[],\"attachments\":[]}}"
  passwd: |
    root:x:0:0:root:/root:/bin/sh
    agent:x:2000:1000:agent:/home/agent:/bin/sh
  prompt: "Upgrade @acme/ui {library}. {git_credential} and {unknown} stay."
  rules.json: "{\"disableAllHooks\":true,\"disableBundledSkills\":true,\"disableSkillShellExecution\"\
    :true,\"enabledPlugins\":{\"cc-plugin-plugin-authoring@builtin\":false},\"permissions\"\
    :{\"deny\":[\"Edit(//**/.git)\",\"Edit(//**/.git/**)\",\"Edit(//**/.claude)\"\
    ,\"Edit(//**/.claude/**)\",\"Read(//proc/**)\"]}}"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
    agents.re-cinq.com/agent-definition: "upgrader"
    agents.re-cinq.com/station: "java"
    agents.re-cinq.com/destination: "{\"repository\":{\"apiUrl\":\"https://git.example.com/api/v3\"\
      ,\"name\":\"acme/app\"},\"source\":\"bot/app\",\"branch\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
      ,\"base\":\"main\"}"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-2fb9e6dce6"
    agents.re-cinq.com/agent-definition: "upgrader"
    agents.re-cinq.com/station: "java"
  name: "agent-job-a-name-that-is-much-too-long-for-a-job-and-1c1828b779"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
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
        agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
        agents.re-cinq.com/agent-definition: "upgrader"
        agents.re-cinq.com/station: "java"
      labels:
        sidecar.istio.io/inject: "false"
        team: "payments"
        agents.re-cinq.com/agent: "a-name-that-is-much-too-long-for-a-job-and-also-for-2fb9e6dce6"
        agents.re-cinq.com/component: "job"
        agents.re-cinq.com/agent-definition: "upgrader"
        agents.re-cinq.com/station: "java"
    spec:
      activeDeadlineSeconds: 7560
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
          runAsUser: 2000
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
        - mountPath: "/postern/scanned/agent-secrets"
          name: "postern-scanned-0"
          readOnly: true
        - mountPath: "/postern/scanned/maven-login"
          name: "postern-scanned-1"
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
          runAsUser: 2000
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
        - name: "JAVA_TOOL_OPTIONS"
          value: "-Xmx2g"
        envFrom:
        - secretRef:
            name: "maven-login"
        image: "maven"
        name: "agent"
        resources:
          limits:
            memory: "4Gi"
            ephemeral-storage: "20Gi"
          requests:
            cpu: "250m"
            ephemeral-storage: "4Gi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
          readOnlyRootFilesystem: true
          runAsGroup: 1000
          runAsNonRoot: true
          runAsUser: 2000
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
        - mountPath: "/postern/outbox"
          name: "outbox"
        - mountPath: "/tmp/"
          name: "scratch"
      - image: "postgres"
        name: "database"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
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
          runAsUser: 2000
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
      - image: "maven"
        name: "warm-cache"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - "ALL"
        volumeMounts:
        - mountPath: "/src"
          name: "workspace"
      nodeSelector:
        pool: "agents"
      restartPolicy: "Never"
      runtimeClassName: "gvisor"
      schedulingGates:
      - name: "agents.re-cinq.com/recorded"
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 2000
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
      - emptyDir:
          medium: "Memory"
        name: "scratch"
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
          secretName: "agent-plan-ec333bc52d5902163f8b"
      - name: "postern-plan-courier"
        secret:
          items:
          - key: "courier.json"
            path: "plan.json"
          secretName: "agent-plan-ec333bc52d5902163f8b"
      - name: "postern-plan-gateway"
        secret:
          items:
          - key: "gateway.json"
            path: "plan.json"
          secretName: "agent-plan-ec333bc52d5902163f8b"
      - name: "postern-plan-init"
        secret:
          items:
          - key: "init.json"
            path: "plan.json"
          secretName: "agent-plan-ec333bc52d5902163f8b"
      - name: "postern-scanned-0"
        secret:
          items:
          - key: "ANTHROPIC_API_KEY"
            path: "ANTHROPIC_API_KEY"
          - key: "CLAUDE_CODE_OAUTH_TOKEN"
            path: "CLAUDE_CODE_OAUTH_TOKEN"
          - key: "app.pem"
            path: "app.pem"
          - key: "git.token"
            path: "git.token"
          - key: "team-key"
            path: "team-key"
          optional: true
          secretName: "agent-secrets"
      - name: "postern-scanned-1"
        secret:
          optional: true
          secretName: "maven-login"
      - name: "postern-secrets-gateway"
        secret:
          items:
          - key: "ANTHROPIC_API_KEY"
            path: "ANTHROPIC_API_KEY"
          - key: "CLAUDE_CODE_OAUTH_TOKEN"
            path: "CLAUDE_CODE_OAUTH_TOKEN"
          - key: "team-key"
            path: "team-key"
          optional: true
          secretName: "agent-secrets"
      - name: "postern-secrets-init"
        secret:
          items:
          - key: "app.pem"
            path: "app.pem"
          optional: true
          secretName: "agent-secrets"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-stage"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "postern-tmp"
      - emptyDir:
          sizeLimit: "20Gi"
        name: "workspace"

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
  name: "agent-plan-153ddf9cf565a5bc7ce3"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label"
    uid: "the-uid"
immutable: true
stringData:
  agent.json: "{\"cli\":{\"type\":\"Claude\",\"model\":\"claude-sonnet-4-6\",\"bypass\"\
    :false,\"allowedTools\":[\"Read\",\"Bash(mvn *)\"],\"disallowedTools\":[],\"maxTurns\"\
    :20},\"directory\":\"app\",\"env\":{\"AGENT_NAME\":\"a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"BRANCH_NAME\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"NOTE\":\"$(HOME)\",\"STATION_NAME\":\"java\",\"TARGET_REPO\":\"acme/app\",\"\
    TASK_ID\":\"T-1\",\"WORKSPACE_DIR\":\"/workspace\"},\"secrets\":[{\"name\":\"\
    ANTHROPIC_API_KEY\",\"key\":\"team-key\",\"required\":true}],\"deadlineSeconds\"\
    :3600,\"delivery\":{\"branches\":{\"head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"author\":{\"name\":\"Postern\",\"email\":\"postern@noreply.invalid\"\
    },\"linePort\":17678}}"
  courier.json: "{\"run\":\"ai-agents/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"remote\":{\"url\":\"https://git.example.com/bot/app.git\",\"name\":{\"owner\"\
    :\"bot\",\"name\":\"app\"},\"credential\":{\"type\":\"Broker\",\"url\":\"https://broker.example.com/token\"\
    ,\"credential\":\"run-credential\"}},\"recipeRef\":\"develop\",\"branches\":{\"\
    head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"pullRequest\":{\"apiUrl\":\"https://git.example.com/api/v3\"\
    ,\"target\":{\"owner\":\"acme\",\"name\":\"app\"},\"title\":\"@release: upgrade\
    \ @⁠acme/ui {library}\",\"draft\":false},\"linePort\":17678,\"backstopSeconds\"\
    :3735}"
  init.json: "{\"clones\":[{\"remote\":{\"url\":\"https://git.example.com/bot/app.git\"\
    ,\"name\":{\"owner\":\"bot\",\"name\":\"app\"},\"credential\":{\"type\":\"Broker\"\
    ,\"url\":\"https://broker.example.com/token\",\"credential\":\"run-credential\"\
    }},\"path\":\"app\",\"ref\":\"develop\"},{\"remote\":{\"url\":\"https://github.com/acme/docs.git\"\
    ,\"name\":{\"owner\":\"acme\",\"name\":\"docs\"},\"credential\":{\"type\":\"Token\"\
    ,\"key\":\"docs-token\"}},\"path\":\"reference/docs\",\"tokenVariable\":\"docs-token\"\
    }],\"branches\":{\"head\":\"agent/a-name-that-is-much-too-long-for-a-job-and-also-for-the-value-of-a-label\"\
    ,\"base\":\"main\"},\"author\":{\"name\":\"Postern\",\"email\":\"postern@noreply.invalid\"\
    },\"staged\":[\"runtime\",\"cli\"]}"
  passwd: |
    root:x:0:0:root:/root:/bin/sh
    agent:x:2000:1000:agent:/home/agent:/bin/sh
  prompt: "Upgrade @acme/ui {library}. {git_credential} and {unknown} stay."
---
apiVersion: "batch/v1"
kind: "Job"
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
      activeDeadlineSeconds: 6300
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
      - command:
        - "/postern/stage/runtime/busybox"
        - "sh"
        - "/postern/stage/runtime/supervise"
        env:
        - name: "HOME"
          value: "/home/agent"
        - name: "JAVA_TOOL_OPTIONS"
          value: "-Xmx2g"
        - name: "POSTERN_SECRET_ANTHROPIC_API_KEY"
          valueFrom:
            secretKeyRef:
              key: "team-key"
              name: "agent-secrets"
              optional: true
        image: "maven"
        name: "agent"
        resources:
          limits:
            memory: "4Gi"
          requests:
            cpu: "250m"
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
      securityContext:
        runAsGroup: 1000
        runAsNonRoot: true
        runAsUser: 2000
        seccompProfile:
          type: "RuntimeDefault"
      volumes:
      - emptyDir:
          medium: "Memory"
        name: "scratch"
      - emptyDir: {}
        name: "courier"
      - emptyDir: {}
        name: "outbox"
      - emptyDir: {}
        name: "postern-courier-tmp"
      - emptyDir: {}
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
          secretName: "agent-plan-153ddf9cf565a5bc7ce3"
      - name: "postern-plan-courier"
        secret:
          items:
          - key: "courier.json"
            path: "plan.json"
          secretName: "agent-plan-153ddf9cf565a5bc7ce3"
      - name: "postern-plan-init"
        secret:
          items:
          - key: "init.json"
            path: "plan.json"
          secretName: "agent-plan-153ddf9cf565a5bc7ce3"
      - name: "postern-secrets-init"
        secret:
          items:
          - key: "docs-token"
            path: "docs-token"
          optional: true
          secretName: "agent-secrets"
      - emptyDir: {}
        name: "postern-stage"
      - emptyDir: {}
        name: "postern-tmp"
      - emptyDir: {}
        name: "workspace"

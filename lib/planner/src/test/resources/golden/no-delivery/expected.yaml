---
apiVersion: "v1"
kind: "Secret"
metadata:
  annotations:
    agents.re-cinq.com/agent: "script-1"
    agents.re-cinq.com/agent-definition: "script"
    agents.re-cinq.com/station: "script"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "script-1"
    agents.re-cinq.com/agent-definition: "script"
    agents.re-cinq.com/station: "script"
  name: "agent-plan-7bd03a28d0fc90bdd0c0"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "script-1"
    uid: "the-uid"
immutable: true
stringData:
  agent.json: "{\"cli\":{\"id\":\"exec\",\"model\":\"\",\"command\":[\"sh\",\"-c\"\
    ,\"echo $(date) $$\"],\"tools\":{\"bypassPermissions\":false,\"allowed\":[],\"\
    disallowed\":[],\"shell\":true},\"mcpServers\":[]},\"directory\":\"app\",\"environment\"\
    :{\"env\":{\"AGENT_NAME\":\"script-1\",\"BRANCH_NAME\":\"agent/script-1\",\"STATION_NAME\"\
    :\"script\",\"TARGET_REPO\":\"acme/app\",\"TASK_ID\":\"\",\"WORKSPACE_DIR\":\"\
    /workspace\"},\"secrets\":{},\"stationSecrets\":[],\"withheld\":[]},\"skills\"\
    :[],\"deadlineSeconds\":1800,\"output\":{\"format\":\"STREAM_JSON\",\"select\"\
    :[],\"selectInLog\":false,\"watch\":[]},\"allowedHosts\":[\"github.com\",\"api.github.com\"\
    ],\"gateway\":{\"caBundle\":\"\",\"controlPort\":17679}}"
  gateway.json: "{\"proxy\":{\"allow\":[\"github.com\",\"api.github.com\"],\"privateCidrs\"\
    :[],\"port\":17680},\"mcpServers\":[],\"controlPort\":17679}"
  init.json: "{\"clones\":[{\"remote\":{\"url\":\"https://github.com/acme/app.git\"\
    ,\"name\":{\"owner\":\"acme\",\"name\":\"app\"},\"credential\":{\"type\":\"Token\"\
    ,\"key\":\"GH_TOKEN_APP\"}},\"path\":\"app\",\"submodules\":false,\"tokenVariable\"\
    :\"GH_TOKEN_APP\",\"allow\":[]}],\"author\":{\"name\":\"Postern\",\"email\":\"\
    postern@noreply.invalid\"},\"staged\":[],\"network\":{\"caBundle\":\"\",\"noProxy\"\
    :[]},\"retrySeconds\":120,\"inputs\":{\"files\":[],\"attachments\":[]}}"
  passwd: |
    root:x:0:0:root:/root:/bin/sh
    agent:x:1000:1000:agent:/home/agent:/bin/sh
  prompt: "Go."
  rules.json: "{}"
---
apiVersion: "batch/v1"
kind: "Job"
metadata:
  annotations:
    agents.re-cinq.com/agent: "script-1"
    agents.re-cinq.com/agent-definition: "script"
    agents.re-cinq.com/station: "script"
  labels:
    agents.re-cinq.com/component: "job"
    agents.re-cinq.com/agent: "script-1"
    agents.re-cinq.com/agent-definition: "script"
    agents.re-cinq.com/station: "script"
  name: "agent-job-script-1"
  namespace: "ai-agents"
  ownerReferences:
  - apiVersion: "agents.re-cinq.com/v1beta1"
    kind: "Agent"
    controller: true
    name: "script-1"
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
        agents.re-cinq.com/agent: "script-1"
        agents.re-cinq.com/agent-definition: "script"
        agents.re-cinq.com/station: "script"
      labels:
        sidecar.istio.io/inject: "false"
        agents.re-cinq.com/component: "job"
        agents.re-cinq.com/agent: "script-1"
        agents.re-cinq.com/agent-definition: "script"
        agents.re-cinq.com/station: "script"
    spec:
      activeDeadlineSeconds: 5700
      automountServiceAccountToken: false
      containers:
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
      - command:
        - "/opt/postern/runtime/busybox"
        - "sh"
        - "/opt/postern/runtime/supervise"
        env:
        - name: "HOME"
          value: "/home/agent"
        image: "postern-agent"
        imagePullPolicy: "IfNotPresent"
        name: "agent"
        resources:
          limits:
            ephemeral-storage: "20Gi"
            memory: "4Gi"
          requests:
            cpu: "250m"
            ephemeral-storage: "4Gi"
            memory: "512Mi"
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
          secretName: "agent-plan-7bd03a28d0fc90bdd0c0"
      - name: "postern-plan-gateway"
        secret:
          items:
          - key: "gateway.json"
            path: "plan.json"
          secretName: "agent-plan-7bd03a28d0fc90bdd0c0"
      - name: "postern-plan-init"
        secret:
          items:
          - key: "init.json"
            path: "plan.json"
          secretName: "agent-plan-7bd03a28d0fc90bdd0c0"
      - name: "postern-secrets-init"
        secret:
          items:
          - key: "GH_TOKEN_APP"
            path: "GH_TOKEN_APP"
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

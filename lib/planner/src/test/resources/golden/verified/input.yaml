apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: tested, namespace: ai-agents }
spec:
  prompt: "Fix {ticket}."
  setup: [npm ci]
  verify:
    checks: [{ name: lint, run: npm run lint }, { name: test, run: npm test, timeoutMinutes: 20 }]
    resources: { requests: { cpu: 3 }, limits: { memory: 8Gi } }
  skills: [{ repo: app, path: ./tools/skills }, { configMap: team-skills }]
  network: { allow: [npm.example.com] }
  resources:
    repos: [{ name: app, url: acme/app, token_secret: GH_TOKEN_APP }]
    secrets: [{ name: NPM_TOKEN, ref: npm }, { name: OPENAI_API_KEY, ref: openai }]
  delivery:
    signingKey: bot-ssh-key
    commitMessage: "fix: {title}\n\nRefs: #{ticket}"
    pullRequest: { base: main, titleTemplate: "[{ticket}] {title}" }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: node, namespace: ai-agents }
spec:
  agentDefRef: tested
  template:
    spec:
      initContainers:
        - { name: tools, image: tools, volumeMounts: [{ name: tools, mountPath: /tools }] }
        - { name: db, image: postgres, restartPolicy: Always, volumeMounts: [{ name: socket, mountPath: /run/postgresql }] }
      containers:
        - name: agent
          image: node:24
          ports: [{ containerPort: 3000 }]
          securityContext: { readOnlyRootFilesystem: false }
          resources: { limits: { cpu: 2, memory: 4Gi, nvidia.com/gpu: 1 } }
          env: [{ name: PGHOST, value: localhost }]
          volumeMounts:
            - { name: cache, mountPath: /home/agent/.npm }
            - { name: npmrc, mountPath: /home/agent/.npmrc, subPath: npmrc }
            - { name: tools, mountPath: /tools, readOnly: true }
            - { name: socket, mountPath: /run/postgresql, readOnly: true }
      volumes:
        - { name: cache, persistentVolumeClaim: { claimName: npm } }
        - { name: npmrc, configMap: { name: npmrc } }
        - { name: tools, emptyDir: {} }
        - { name: socket, emptyDir: {} }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Agent
metadata: { name: tested-1, uid: the-uid, namespace: ai-agents }
spec: { stationRef: node, parameters: { ticket: "7" } }

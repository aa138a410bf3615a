apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: script, namespace: ai-agents }
spec:
  model: exec
  prompt: Go.
  tool_config: { command: [sh, -c, "echo $(date) $$"] }
  resources:
    repos: [{ name: app, url: acme/app, token_secret: GH_TOKEN_APP }]
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Agent
metadata: { name: script-1, namespace: ai-agents, uid: the-uid }
spec: { stationRef: script }

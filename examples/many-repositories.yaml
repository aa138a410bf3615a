# One recipe for every repository whose name starts with acme/web-, on a Station that other recipes can share.
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: node, namespace: ai-agents }
spec:
  recipes: ["upgrade-*"]
  maxConcurrentRuns: 5
  template:
    spec:
      containers: [{ name: agent, image: "node:24" }]
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: upgrade-node, namespace: ai-agents }
spec:
  stationRef: node
  prompt: Move this service to Node {version}, and commit the change.
  resources:
    repos:
      - { name: app, url: acme/web-home, token_secret: GH_TOKEN_APP, allow: ["acme/web-*"] }
  delivery:
    pullRequest: { base: HEAD, titleTemplate: "Move to Node {version}" }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Agent
metadata: { generateName: upgrade-node-, namespace: ai-agents }
spec:
  stationRef: upgrade-node
  repo: acme/web-shop
  parameters: { version: "24" }

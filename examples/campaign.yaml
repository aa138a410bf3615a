# Moves every repository of acme that has the topic node to Node 24. Each change is held until someone has read and approved it.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: move-to-node, namespace: ai-agents }
spec:
  prompt: |
    Move {repo} to Node {version}. Update .nvmrc, the engines in package.json and the Dockerfile,
    and mend whatever the new version breaks. If the repository is already on Node {version}, change nothing.
    Commit your changes.
  resources:
    repos:
      - { name: app, url: "https://github.com/acme/shop.git", token_secret: GH_TOKEN_APP, allow: ["acme/*"] }
  verify:
    checks: [{ name: test, run: sh test.sh }]
  budget: { maxCostUsd: 2 }
  delivery:
    pullRequest:
      base: HEAD
      titleTemplate: Move to Node {version}
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentCampaign
metadata: { name: node-24, namespace: ai-agents }
spec:
  stationRef: move-to-node
  parameters: { version: "24" }
  repos: { owner: acme, topics: [node], exclude: ["acme/legacy-*"] }
  canary: 1
  maxConcurrentRuns: 2
  maxFailures: 3
  approval: Manual

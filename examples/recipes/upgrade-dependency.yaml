# Upgrades one dependency, and mends what the new version breaks.
# Apply this file, and then: kubectl agent -n ai-agents run upgrade-dependency --follow -p dependency=NAME
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: upgrade-dependency
  namespace: ai-agents
spec:
  model: sonnet
  budget: { maxCostUsd: 5 }
  prompt: |
    Upgrade the dependency {dependency} to its newest stable release.

    Use the package manager, so that the lock file stays consistent, and leave the other dependencies as they are.
    Read the package's changelog, and adapt our code to each breaking change that affects it.
    Do not delete, skip or weaken a test. Commit, and say in your summary which breaking changes you found.
    If the dependency is already at that release, change nothing.
  resources:
    repos:
      - name: app
        url: https://github.com/acme/app.git
        # The key of the Secret agent-secrets that holds a token for this repository.
        token_secret: GH_TOKEN_APP
  setup:
    - npm ci
  # These must pass on a fresh checkout before anything is pushed.
  verify:
    checks:
      - name: lint
        run: npm run lint
      - name: test
        run: npm run test
  # The setup, the checks and the agent reach only these hosts. A run prints each one that it was refused.
  network:
    allow:
      - packages.example.com
  delivery:
    commitChanges: true
    pullRequest:
      base: HEAD
      titleTemplate: "Upgrade {dependency}"
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata:
  name: upgrade-dependency
  namespace: ai-agents
spec:
  agentDefRef: upgrade-dependency
  deadlineMinutes: 30
  template:
    spec:
      containers:
        - name: agent
          image: node:24

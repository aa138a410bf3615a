# Opens a pull request for each issue that gets the label agent-ready, and follows up on comments and reviews.
# Apply this file, and then: add the label agent-ready to an issue
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: fix-issue
  namespace: ai-agents
spec:
  model: sonnet
  budget: { maxCostUsd: 5 }
  prompt: |
    Resolve issue {issue_number}: {issue_title}

    {issue_body}

    If the issue reports a fault, first write a test that fails because of it, and then fix the cause.
    Change only what the issue asks for, and commit. If it is unclear what is wanted, ask, and do not guess.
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
      titleTemplate: "{issue_title}"
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata:
  name: fix-issue
  namespace: ai-agents
spec:
  agentDefRef: fix-issue
  deadlineMinutes: 30
  template:
    spec:
      containers:
        - name: agent
          image: node:24
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentSpawner
metadata:
  name: fix-issue
  namespace: ai-agents
spec:
  stationRef: fix-issue
  issues:
    commands: true
    followUp: { checks: true, reviews: true, comments: true, conflicts: true }

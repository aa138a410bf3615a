# Does the task that you describe when you start a run.
# Apply this file, and then: kubectl agent -n ai-agents run task --follow -p 'task=Describe the task here'
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: task
  namespace: ai-agents
spec:
  model: sonnet
  budget: { maxCostUsd: 5 }
  prompt: |
    {task}

    Make the smallest change that does this, and add or update the tests for it. Then commit.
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
      titleTemplate: "{title}"
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata:
  name: task
  namespace: ai-agents
spec:
  agentDefRef: task
  deadlineMinutes: 30
  template:
    spec:
      containers:
        - name: agent
          image: node:24

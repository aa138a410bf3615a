# Finds out why a test fails only sometimes, and fixes the cause.
# Apply this file, and then: kubectl agent -n ai-agents run mend-flaky-test --follow -p test=NAME
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: mend-flaky-test
  namespace: ai-agents
spec:
  model: sonnet
  budget: { maxCostUsd: 5 }
  prompt: |
    The test {test} fails only sometimes.

    First make it fail, for example by running it many times, under load or in another order. Then fix the cause,
    which may be in the test or in the code that it tests. A retry, a longer sleep or a skipped test is not a fix.
    Commit, and say in your summary what the cause was, and how often the test failed before and after your change.
    If you cannot make it fail, change nothing, and say what you tried.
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
        run: "for attempt in $(seq 5); do npm run test; done"
  # The setup, the checks and the agent reach only these hosts. A run prints each one that it was refused.
  network:
    allow:
      - packages.example.com
  delivery:
    commitChanges: true
    pullRequest:
      base: HEAD
      titleTemplate: "Mend the flaky test {test}"
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata:
  name: mend-flaky-test
  namespace: ai-agents
spec:
  agentDefRef: mend-flaky-test
  deadlineMinutes: 30
  template:
    spec:
      containers:
        - name: agent
          image: node:24

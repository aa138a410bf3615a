# Makes one change in many repositories, and holds each result until you approve it.
# Apply this file, and then: give the campaign your change and your repositories, and remove its suspend
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata:
  name: migrate-fleet
  namespace: ai-agents
spec:
  model: sonnet
  budget: { maxCostUsd: 5 }
  prompt: |
    Make this change in {repo}: {change}

    Follow the repository's own conventions, and mend whatever the change breaks. Do not delete, skip or weaken a test.
    If the repository already has the change, or the change does not apply to it, change nothing. Otherwise commit.
  resources:
    repos:
      - name: app
        url: https://github.com/acme/app.git
        # The key of the Secret agent-secrets that holds a token for this repository.
        token_secret: GH_TOKEN_APP
        allow:
          - "acme/*"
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
  name: migrate-fleet
  namespace: ai-agents
spec:
  agentDefRef: migrate-fleet
  deadlineMinutes: 30
  template:
    spec:
      containers:
        - name: agent
          image: node:24
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentCampaign
metadata:
  name: migrate-fleet
  namespace: ai-agents
spec:
  stationRef: migrate-fleet
  # Nothing starts until you remove this line.
  suspend: true
  parameters:
    change: Describe the change here.
  # You can also select by topic, as in: { owner: NAME, topics: [service] }
  repos:
    names:
      - acme/app
  approval: Manual

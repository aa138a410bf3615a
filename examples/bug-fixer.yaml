# A recipe and one run of it. Replace acme/app with your repository.
# Use `kubectl create -f`, because `kubectl apply` does not accept the generated name of the Agent.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: bug-fixer, namespace: ai-agents }
spec:
  model: sonnet
  prompt: "Fix {ticket} and commit the fix."
  resources:
    repos:
      - { name: app, url: "https://github.com/acme/app.git", token_secret: GH_TOKEN_APP }
  # To have each change tested before it is pushed, remove the # below and write your own command.
  # verify: { checks: [{ name: test, run: sh test.sh }] }
  delivery:
    pullRequest: { base: main, titleTemplate: "Fix {ticket}", draft: true }
---
apiVersion: agents.re-cinq.com/v1beta1
kind: Agent
metadata: { generateName: fix-, namespace: ai-agents }
spec:
  stationRef: bug-fixer
  parameters: { ticket: ENG-1 }
  branch: fix/eng-1
  targetRepo: acme/app

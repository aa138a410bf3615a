# Opens a pull request for each issue of acme/app that has the label agent-ready. It runs the agent again for a comment that
# starts with /postern, a review, a failed check or a conflict.
# docs/issue-worker.md explains how to create the credential and the Secret.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: issue-worker, namespace: ai-agents }
spec:
  model: sonnet
  # The agent can only read and edit files. Postern commits its edits.
  shell: false
  prompt: |
    Resolve issue {issue_number} of {repo} with the smallest change that does it.
    If you cannot, or have a question, report that you are blocked.

    # {issue_title}

    {issue_body}
  resources:
    repos:
      - name: app
        url: https://github.com/acme/app.git
        # Use your App's id. key_secret is the key of agent-secrets that holds the App's private key.
        github_app: { id: 12345, key_secret: app.pem }
  delivery:
    pullRequest:
      base: main
      titleTemplate: "{issue_title}"
      languages: [English, German]
    # These rules apply in addition to the built-in ones. Adapt them to your repository.
    policy:
      maxFiles: 12
      maxLines: 400
      denyPaths: [keys/, flake.lock]
      denyPatterns: [stateVersion]
---
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentSpawner
metadata: { name: issue-worker, namespace: ai-agents }
spec:
  # No Station has this name, so the recipe above runs on the default Station.
  stationRef: issue-worker
  issues:
    pollSeconds: 60
    commands: true
    followUp: { checks: true, reviews: true, comments: true, conflicts: true }

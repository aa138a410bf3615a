# Works on the issues of acme/app that carry the label agent-ready, and comes back when CI fails or a reviewer asks.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: issue-worker, namespace: ai-agents }
spec:
  model: claude-sonnet-4-6
  shell: false
  prompt: |
    Resolve issue {issue_number} of {repo} with the smallest change that does it.
    If you cannot, report that you are blocked.

    # {issue_title}

    {issue_body}
  resources:
    repos:
      - name: app
        url: https://github.com/acme/app.git
        github_app: { id: 12345, key_secret: app.pem }
  delivery:
    pullRequest:
      base: main
      titleTemplate: "{issue_title}"
      languages: [English, German]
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
  stationRef: issue-worker
  issues:
    pollSeconds: 60
    followUp: { checks: true, reviews: true }

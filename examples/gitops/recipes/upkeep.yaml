# Start a run of this recipe with `kubectl agent run upkeep -p library=NAME`.
apiVersion: agents.re-cinq.com/v1beta1
kind: AgentDefinition
metadata: { name: upkeep }
spec:
  prompt: "Upgrade {library} to its latest release, mend what that breaks, and commit."
  resources:
    repos:
      - { name: app, url: "https://github.com/acme/app.git", token_secret: GH_TOKEN_APP }
  delivery:
    pullRequest: { base: main, titleTemplate: "Upgrade {library}" }

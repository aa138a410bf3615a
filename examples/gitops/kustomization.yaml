# One team's recipes, Stations and spawner. Apply them with Argo CD, Flux or `kubectl apply -k`.
# The order does not matter. Each recipe has its own Station, so you can turn the default Station off.
# Create the Secret agent-secrets separately, and keep it out of Git.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ai-agents
resources:
  - recipes/backlog.yaml
  - recipes/upkeep.yaml
  - stations/backlog.yaml
  - stations/upkeep.yaml
  - spawners/backlog.yaml

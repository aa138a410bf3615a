# Argo CD health checks for Postern's kinds. Install them with:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-health.yaml
data:
  resource.customizations.health.agents.re-cinq.com_Agent: &health |
    if obj.status == nil or obj.status.observedGeneration == nil or obj.status.observedGeneration < 0 then
      return { status = "Progressing", message = "waiting for the operator" }
    end
    -- A finished Agent's outcome does not depend on a later change to its spec.
    if obj.status.completedAt == nil and obj.status.observedGeneration < obj.metadata.generation then
      return { status = "Progressing", message = "waiting for the operator" }
    end
    local health = { status = "Progressing" }
    for _, condition in ipairs(obj.status.conditions or {}) do
      health.message = condition.message
      if condition.status == "True" and condition.type == "Stalled" then
        health.status = "Degraded"
      elseif condition.status == "True" and condition.type == "Ready" then
        health.status = condition.reason == "Suspended" and "Suspended" or "Healthy"
      end
    end
    return health
  resource.customizations.health.agents.re-cinq.com_AgentDefinition: *health
  resource.customizations.health.agents.re-cinq.com_Station: *health
  resource.customizations.health.agents.re-cinq.com_AgentSpawner: *health
  resource.customizations.health.agents.re-cinq.com_AgentCampaign: *health
  resource.customizations.health.agents.re-cinq.com_AgentBudget: *health

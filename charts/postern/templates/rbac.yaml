{{- define "postern.operatorRules" -}}
- apiGroups: [agents.re-cinq.com]
  resources: [agents, agentdefinitions, stations, agentspawners, agentcampaigns, agentbudgets]
  verbs: [get, list, watch]
- apiGroups: [agents.re-cinq.com]
  resources: [agents/status, agentdefinitions/status, stations/status, agentspawners/status, agentbudgets/status]
  verbs: [update]
# A campaign stores the state of each repository in its slices.
- apiGroups: [agents.re-cinq.com]
  resources: [agentcampaignslices]
  verbs: [list, create, update]
- apiGroups: [agents.re-cinq.com]
  resources: [agentcampaigns/status]
  verbs: [patch]
# Spawners and campaigns create Agents, the concurrency policy Replace cancels them, and history limits delete them.
- apiGroups: [agents.re-cinq.com]
  resources: [agents]
  verbs: [create, patch, delete]
# The operator removes the finalizer of earlier releases, and reports an error without rewriting the whole status.
- apiGroups: [agents.re-cinq.com]
  resources: [agentspawners, agentspawners/status]
  verbs: [patch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, delete]
# The operator needs the forge's credential for spawners, campaigns and runs whose pod was lost. It reads no other Secret.
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [agent-secrets]
  verbs: [get]
# Each run's plan and its kept work are stored in Secrets.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
# A spawner keeps each issue's conversation in a ConfigMap. The operator also checks the label of those that an Agent's files name.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, create, update, delete]
# The operator patches a pod to remove its scheduling gate, or to stop it.
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
# Only Events show why a pod was rejected, why a volume does not mount, and that a kubelet is about to evict a pod.
- apiGroups: [""]
  resources: [events]
  verbs: [list, watch, create]
{{- if include "postern.hasArchive" . }}
# The tokens of this account read a namespace's records. The operator may not create a token.
- apiGroups: [""]
  resources: [serviceaccounts]
  resourceNames: [postern-reader]
  verbs: [create, patch]
{{- end }}
{{- if and .Values.networkPolicy.enabled (has "*" .Values.watchNamespaces) }}
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  resourceNames: [{{ .Release.Name }}-runs]
  verbs: [create, patch]
{{- end }}
{{- end }}

{{- /* This role is for users who start and follow runs, but may not write recipes or read Secrets. The chart binds nobody to it. */}}
{{- define "postern.launcherRules" -}}
- apiGroups: [agents.re-cinq.com]
  resources: [agents]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [agents.re-cinq.com]
  resources: [agentdefinitions, stations, agentspawners, agentcampaigns, agentcampaignslices, agentbudgets]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [pods, pods/log, events]
  verbs: [get, list, watch]
{{- end }}

{{- define "postern.role" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "postern.labels" .root | nindent 4 }}
{{- end }}

{{- define "postern.binding" -}}
{{ include "postern.role" (merge (dict "kind" (print .kind "Binding")) .) }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ .kind }}, name: {{ .name }} }
subjects:
  - { kind: ServiceAccount, name: {{ .account | default .root.Release.Name }}, namespace: {{ quote .root.Release.Namespace }} }
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
---
{{- $leader := dict "root" . "kind" "Role" "name" (print .Release.Name "-leader") "namespace" .Release.Namespace }}
{{ include "postern.role" $leader }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ .Release.Name }}]
    verbs: [get, update, patch]
  {{- if include "postern.hasArchive" . }}
  - apiGroups: [""]
    resources: [services]
    resourceNames: [{{ .Release.Name }}-archive]
    verbs: [get]
  {{- end }}
  {{- if .Values.webhook.enabled }}
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ .Release.Name }}-webhooks]
    verbs: [get, list, watch, patch]
  {{- end }}
---
{{ include "postern.binding" $leader }}
{{- range include "postern.watched" . | fromJsonArray | default (list "") }}
{{- $operator := dict "root" $ "kind" (ternary "ClusterRole" "Role" (empty .)) "name" $.Release.Name "namespace" . }}
---
{{ include "postern.role" $operator }}
rules:
  {{- include "postern.operatorRules" $ | nindent 2 }}
---
{{ include "postern.binding" $operator }}
---
{{ include "postern.role" (merge (dict "name" (print $.Release.Name "-launcher")) $operator) }}
rules:
  {{- include "postern.launcherRules" $ | nindent 2 }}
{{- end }}

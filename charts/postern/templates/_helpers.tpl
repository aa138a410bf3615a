{{- define "postern.selector" -}}
app.kubernetes.io/name: postern
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "postern.labels" -}}
{{ include "postern.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "postern.metadata" -}}
name: {{ .Release.Name }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "postern.labels" . | nindent 2 }}
{{- end }}

{{- /* The watched namespaces as a JSON list. An empty list means all namespaces. */}}
{{- define "postern.watched" -}}
{{- if has "*" .Values.watchNamespaces }}[]{{ else }}{{ .Values.watchNamespaces | default (list .Release.Namespace) | uniq | toJson }}{{ end }}
{{- end }}

{{- define "postern.image" -}}
{{ printf "%s/postern-%s:%s" (trimSuffix "/" .root.Values.image.registry) .name (toString (default .root.Chart.AppVersion .root.Values.image.tag)) }}
{{- end }}

{{- define "postern.config" -}}
namespace: {{ .Release.Namespace | quote }}
release: {{ .Release.Name | quote }}
watched: {{ include "postern.watched" . }}
history: {{ toJson .Values.history }}
webhooks: {{ .Values.webhook.enabled }}
outputBytes: {{ int .Values.run.outputBytes }}
pods:
  image: {{ .Values.run.image | default (include "postern.image" (dict "root" . "name" "agent")) | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
  resources: {{ toJson .Values.run.resources }}
  egress: {{ merge (dict "privateCidrs" .Values.networkPolicy.privateCidrs) .Values.run.network | toJson }}
  costs: {{ dict "maxCostUsd" (.Values.run.budget | default dict).maxCostUsd "prices" .Values.run.prices | toJson }}
  placement:
    architecture: {{ toJson (and (not .Values.run.image) .Values.image.architecture | default nil) }}
    platformChoosesUser: {{ kindIs "bool" .Values.run.platformChoosesUser | ternary .Values.run.platformChoosesUser (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
  network:
    caBundle: {{ toJson .Values.network.caBundle }}
    httpsProxy: {{ toJson (regexReplaceAll "^([^/]+)$" .Values.network.httpsProxy "http://${1}" | default nil) }}
    noProxy: {{ toJson .Values.network.noProxy }}
{{- if .Values.defaultStation.enabled }}
defaultStation: {{ omit .Values.defaultStation "enabled" | merge (dict "agentDefRef" "default") | toJson }}
{{- end }}
{{- if and .Values.networkPolicy.enabled (has "*" .Values.watchNamespaces) }}
networkPolicy: {{ include "postern.networkPolicy" . | fromYaml | toJson }}
{{- end }}
{{- end }}

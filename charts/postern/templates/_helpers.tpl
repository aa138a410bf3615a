{{- define "postern.selector" -}}
app.kubernetes.io/name: postern
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "postern.metadata" -}}
name: {{ .Release.Name }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "postern.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "postern.image" -}}
{{ printf "%s/postern-%s:%s" (trimSuffix "/" .root.Values.image.registry) .name (toString (default .root.Chart.AppVersion .root.Values.image.tag)) }}
{{- end }}

{{- define "postern.config" -}}
{{- if not (regexMatch "^(http://[^@/ ]+:[0-9]+/?)?$" .Values.network.httpsProxy) }}
{{- fail "network.httpsProxy must be http://HOST:PORT, without a password" }}
{{- end }}
{{- range .Values.network.noProxy }}
{{- if not (regexMatch "^[-.A-Za-z0-9]+$" .) }}
{{- fail (printf "network.noProxy takes host names, without wildcards, ports or ranges: %s" .) }}
{{- end }}
{{- end -}}
namespace: {{ .Release.Namespace | quote }}
outputBytes: {{ int .Values.run.outputBytes }}
pods:
  image: {{ .Values.run.image | default (include "postern.image" (dict "root" . "name" "agent")) | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
  resources: {{ toJson .Values.run.resources }}
  network:
    caBundle: {{ toJson .Values.network.caBundle }}
    httpsProxy: {{ toJson (.Values.network.httpsProxy | default nil) }}
    noProxy: {{ toJson .Values.network.noProxy }}
defaultStation: {{ toJson .Values.defaultStation }}
{{- end }}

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
namespace: {{ .Release.Namespace | quote }}
outputBytes: {{ int .Values.run.outputBytes }}
pods:
  image: {{ .Values.run.image | default (include "postern.image" (dict "root" . "name" "agent")) | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
  resources: {{ toJson .Values.run.resources }}
defaultStation: {{ toJson .Values.defaultStation }}
{{- end }}

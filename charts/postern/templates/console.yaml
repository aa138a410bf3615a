{{- define "postern.signIn" -}}
{{- $oauth := .Values.console.oauth -}}
consoleUrl: {{ include "postern.consoleUrl" . | quote }}
apiUrl: {{ trimSuffix "/" $oauth.apiUrl | quote }}
webUrl: {{ trimSuffix "/" $oauth.webUrl | default nil | toJson }}
clientId: {{ quote $oauth.clientId }}
sessionMinutes: {{ int .Values.console.sessionMinutes }}
network:
  {{- include "postern.network" . | nindent 2 }}
{{- end -}}

{{- $url := include "postern.consoleUrl" . }}
{{- $oauth := .Values.console.oauth }}
{{- if and $url (not (include "postern.hasArchive" .)) }}
{{- fail "the archive serves the console, and it is not installed: enable it and give it storage, or remove console.url and console.ingress.host" }}
{{- end }}
{{- if and (or $oauth.clientId $oauth.secretName) (not (and $url $oauth.clientId $oauth.secretName)) }}
{{- fail "signing in to the console needs console.oauth.clientId, console.oauth.secretName, and either console.ingress.host or console.url" }}
{{- end }}
{{- with .Values.console.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $.Release.Name }}-console
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "postern.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- $service := dict "name" (print $.Release.Name "-archive") "port" (dict "number" 8080) }}
  {{- /* The archive's API is left out, since only the cluster calls it. */}}
  {{- $paths := list (dict "path" "/" "pathType" "Exact") }}
  {{- range list "/runs" "/campaigns" "/spending" "/setup" "/auth" "/assets" }}
  {{- $paths = append $paths (dict "path" . "pathType" "Prefix") }}
  {{- end }}
  {{- include "postern.ingressSpec" (dict "ingress" . "service" $service "paths" $paths) | nindent 2 }}
{{- end }}
{{- end }}

{{- define "postern.webhookMetadata" -}}
name: {{ .Release.Name }}-webhooks
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "postern.labels" . | nindent 2 }}
{{- end -}}

{{- if .Values.webhook.enabled -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "postern.webhookMetadata" . | nindent 2 }}
spec:
  selector:
    {{- include "postern.selector" . | nindent 4 }}
  ports:
    - { name: webhook, port: 80, targetPort: webhook }
---
# A standby replica annotates this Lease to pass a delivery to the leader.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  {{- include "postern.webhookMetadata" . | nindent 2 }}
{{- with .Values.webhook.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "postern.webhookMetadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- $service := dict "name" (print $.Release.Name "-webhooks") "port" (dict "name" "webhook") }}
  {{- $paths := list (dict "path" "/webhooks" "pathType" "Prefix") }}
  {{- include "postern.ingressSpec" (dict "ingress" . "service" $service "paths" $paths) | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

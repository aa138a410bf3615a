{{- define "postern.archiveProxyRule" -}}
- apiGroups: [""]
  resources: [services/proxy]
  resourceNames: [{{ .Release.Name }}-archive]
  verbs: [get]
{{- end -}}

{{- if include "postern.hasArchive" . }}
{{- $name := print .Release.Name "-archive" }}
{{- $watched := include "postern.watched" . | fromJsonArray }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "postern.archiveMetadata" . | nindent 2 }}
{{- range $watched | default (list "") }}
{{- $role := dict "root" $ "kind" (ternary "ClusterRole" "Role" (empty .)) "name" $name "account" $name "namespace" . }}
---
# Records belong to a namespace's uid, so that a later namespace of the same name gets none of them.
{{ include "postern.role" $role }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
---
{{ include "postern.binding" $role }}
---
# This role reads the records of the namespace in which it is bound. The chart binds nobody to it.
{{ include "postern.role" (merge (dict "name" (print $.Release.Name "-reader")) $role) }}
rules:
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [postern-reader]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [postern-reader]
    verbs: [create]
  {{- include "postern.archiveProxyRule" $ | nindent 2 }}
{{- end }}
{{- if ne (toJson $watched) (toJson (list .Release.Namespace)) }}
{{- $proxy := dict "root" . "kind" "Role" "name" (print $name "-proxy") "namespace" .Release.Namespace }}
---
# A binding in another namespace grants nothing in this one, where the archive's Service is.
{{ include "postern.role" $proxy }}
rules:
  {{- include "postern.archiveProxyRule" . | nindent 2 }}
---
{{ include "postern.role" (merge (dict "kind" "RoleBinding") $proxy) }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $proxy.name }} }
subjects:
  {{- range .Values.archive.proxyGroups }}
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }} }
  {{- end }}
{{- end }}
{{- end }}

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

{{- /* The operator and the archive both run this image. */}}
{{- define "postern.operatorImage" -}}
{{ .Values.operator.image | default (include "postern.image" (dict "root" . "name" "operator")) }}
{{- end }}

{{- /* Adds the architecture of the operator's image, if it is known, to the node selector in .own. */}}
{{- define "postern.nodeSelector" -}}
{{- $architecture := and (not .root.Values.operator.image) .root.Values.image.architecture }}
{{- merge (dict) (.own | default dict) (empty $architecture | ternary (dict) (dict "kubernetes.io/arch" $architecture)) | toJson }}
{{- end }}

{{- define "postern.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{- /* The spec of an Ingress that sends .paths, a list of { path, pathType }, to .service. */}}
{{- define "postern.ingressSpec" -}}
rules:
  - host: {{ quote .ingress.host }}
    http:
      paths:
        {{- range .paths }}
        - { path: {{ .path }}, pathType: {{ .pathType }}, backend: { service: {{ toJson $.service }} } }
        {{- end }}
{{- with .ingress.className }}
ingressClassName: {{ quote . }}
{{- end }}
{{- with .ingress.tlsSecret }}
tls:
  - { hosts: [{{ quote $.ingress.host }}], secretName: {{ quote . }} }
{{- end }}
{{- end }}

{{- define "postern.platformChoosesUser" -}}
{{ kindIs "bool" .Values.run.platformChoosesUser | ternary .Values.run.platformChoosesUser (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
{{- end }}

{{- define "postern.archiveSelector" -}}
app.kubernetes.io/name: postern-archive
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- /*
"true" if the release has an archive, and else empty. A claim that can never be bound would make `helm --wait` fail, so the archive is
left out if the cluster has no default StorageClass. Without a cluster, a lookup returns nothing and storage is assumed. It is also
assumed if the CRDs are not installed, since the user may then not read anything outside the namespace.
*/}}
{{- define "postern.hasArchive" -}}
{{- $archive := .Values.archive }}
{{- if not $archive.enabled }}
{{- else if or $archive.postgresql.secretName $archive.storage.className $archive.storage.existingClaim (not .Values.crds.install) }}true
{{- else }}
{{- $classes := lookup "storage.k8s.io/v1" "StorageClass" "" "" }}
{{- $found := or (empty $classes) (lookup "v1" "PersistentVolumeClaim" .Release.Namespace (print .Release.Name "-archive")) }}
{{- range $classes.items }}
{{- $found = or $found (eq (dig "metadata" "annotations" "storageclass.kubernetes.io/is-default-class" "" .) "true") }}
{{- end }}
{{- if $found }}true{{ end }}
{{- end }}
{{- end }}

{{- define "postern.network" -}}
caBundle: {{ toJson .Values.network.caBundle }}
httpsProxy: {{ toJson (regexReplaceAll "^([^/]+)$" .Values.network.httpsProxy "http://${1}" | default nil) }}
noProxy: {{ toJson .Values.network.noProxy }}
{{- end }}

{{- /* Empty unless the console has a public address. */}}
{{- define "postern.consoleUrl" -}}
{{- with .Values.console }}
{{- .url | default (and .ingress.host (print "https://" .ingress.host)) | trimSuffix "/" }}
{{- end }}
{{- end }}

{{- define "postern.config" -}}
namespace: {{ .Release.Namespace | quote }}
release: {{ .Release.Name | quote }}
watched: {{ include "postern.watched" . }}
history: {{ toJson .Values.history }}
webhooks: {{ .Values.webhook.enabled }}
{{- if include "postern.hasArchive" . }}
archive: { service: {{ .Release.Name }}-archive, tokenFile: /var/run/secrets/archive/token, waitMinutes: {{ int .Values.archive.waitMinutes }} }
{{- end }}
{{- if (.Values.githubRateLimits | default dict).enabled }}
rateLimits: {{ omit .Values.githubRateLimits "enabled" | toJson }}
{{- end }}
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
    platformChoosesUser: {{ include "postern.platformChoosesUser" . }}
  network:
    {{- include "postern.network" . | nindent 4 }}
  {{- with include "postern.consoleUrl" . }}
  consoleUrl: {{ quote . }}
  {{- end }}
{{- if .Values.defaultStation.enabled }}
defaultStation: {{ omit .Values.defaultStation "enabled" | merge (dict "agentDefRef" "default") | toJson }}
{{- end }}
{{- if and .Values.networkPolicy.enabled (has "*" .Values.watchNamespaces) }}
networkPolicy: {{ include "postern.networkPolicy" . | fromYaml | toJson }}
{{- end }}
{{- end }}

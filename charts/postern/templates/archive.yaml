{{- define "postern.archiveMetadata" -}}
name: {{ .Release.Name }}-archive
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "postern.archiveSelector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- if include "postern.hasArchive" . }}
{{- $archive := .Values.archive }}
{{- $sqlite := not $archive.postgresql.secretName }}
{{- if and $sqlite (gt (int $archive.replicas) 1) }}
{{- fail "more than one replica of the archive needs PostgreSQL: set archive.postgresql.secretName" }}
{{- end }}
apiVersion: v1
kind: Service
metadata:
  {{- include "postern.archiveMetadata" . | nindent 2 }}
spec:
  selector:
    {{- include "postern.archiveSelector" . | nindent 4 }}
  # The API server's proxy finds a port that has no name by the Service's name alone, which is what the roles list.
  ports:
    - { port: 8080, appProtocol: http }
{{- if and $sqlite (not $archive.storage.existingClaim) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "postern.archiveMetadata" . | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
spec:
  accessModes: [ReadWriteOnce]
  {{- with $archive.storage.className }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ $archive.storage.size }} }
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "postern.archiveMetadata" . | nindent 2 }}
spec:
  replicas: {{ $archive.replicas }}
  {{- /* A volume cannot be attached to two nodes, so with SQLite the old pod goes first. */}}
  {{- if $sqlite }}
  strategy: { type: Recreate }
  {{- else }}
  {{- /* Helm could not remove these values on the way back to SQLite if the API server had filled them in. */}}
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  {{- end }}
  selector:
    matchLabels:
      {{- include "postern.archiveSelector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "postern.archiveSelector" . | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name }}-archive
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ include "postern.nodeSelector" (dict "root" . "own" $archive.nodeSelector) }}
      tolerations: {{ toJson $archive.tolerations }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
        {{- if ne (include "postern.platformChoosesUser" .) "true" }}
        fsGroup: 1000
        {{- end }}
      containers:
        - name: archive
          image: {{ include "postern.operatorImage" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [postern-archive]
          env:
            - { name: OPERATOR_USER, value: "system:serviceaccount:{{ .Release.Namespace }}:{{ .Release.Name }}" }
            - { name: RETENTION_DAYS, value: {{ int $archive.retention.days | quote }} }
            - { name: RETENTION_SIZE, value: {{ quote $archive.retention.size }} }
            {{- if not $sqlite }}
            - name: POSTGRESQL_URL
              valueFrom:
                secretKeyRef: { name: {{ quote $archive.postgresql.secretName }}, key: {{ quote $archive.postgresql.secretKey }} }
            {{- end }}
            {{- with .Values.console.oauth }}
            {{- if .clientId }}
            - name: CONSOLE_SIGN_IN
              value: {{ include "postern.signIn" $ | fromYaml | toJson | replace "$" "$$" | quote }}
            - name: CONSOLE_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: {{ quote .secretName }}, key: {{ quote .secretKey }} }
            {{- end }}
            {{- end }}
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 600
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson $archive.resources }}
          securityContext:
            {{- include "postern.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if $sqlite }}
            - { name: data, mountPath: /data }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if $sqlite }}
        - name: data
          persistentVolumeClaim: { claimName: {{ $archive.storage.existingClaim | default (print .Release.Name "-archive") | quote }} }
        {{- end }}
{{- end }}

apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "postern.config" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels:
      {{- include "postern.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "postern.selector" . | nindent 8 }}
      annotations:
        checksum/config: {{ include "postern.config" . | sha256sum }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ include "postern.nodeSelector" (dict "root" . "own" .Values.operator.nodeSelector) }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      priorityClassName: {{ .Values.operator.priorityClassName | quote }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "postern.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: operator
          image: {{ include "postern.operatorImage" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [/etc/postern/config.yaml]
          ports:
            - { name: http, containerPort: 8080 }
            {{- if .Values.webhook.enabled }}
            - { name: webhook, containerPort: 8081 }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            {{- include "postern.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: config, mountPath: /etc/postern, readOnly: true }
            - { name: archive-token, mountPath: /var/run/secrets/archive, readOnly: true }
      volumes:
        - name: config
          configMap: { name: {{ .Release.Name }} }
        - name: archive-token
          projected:
            sources:
              - serviceAccountToken: { audience: postern-archive, path: token }
{{- if gt (int .Values.operator.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "postern.selector" . | nindent 6 }}
{{- end }}
{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
    {{- with .Values.podMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "postern.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - { port: http, path: /metrics }
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "postern.metadata" . | nindent 2 }}
    {{- with .Values.prometheusRule.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}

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
  # There is no leader election, so two operators must never overlap.
  replicas: 1
  strategy: { type: Recreate }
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
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: operator
          image: {{ .Values.operator.image | default (include "postern.image" (dict "root" . "name" "operator")) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [/etc/postern/config.yaml]
          ports:
            - { name: health, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: health }
            periodSeconds: 1
            failureThreshold: 180
          livenessProbe:
            httpGet: { path: /healthz, port: health }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.operator.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/postern, readOnly: true }
      volumes:
        - name: config
          configMap: { name: {{ .Release.Name }} }

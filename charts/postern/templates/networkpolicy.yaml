{{- define "postern.networkPolicy" -}}
podSelector:
  matchLabels: { agents.re-cinq.com/component: job }
policyTypes: [Ingress, Egress]
egress:
  {{- /* OpenShift's DNS pods listen on 5353. */}}
  - ports: [{ protocol: UDP, port: 53 }, { protocol: TCP, port: 53 }, { protocol: UDP, port: 5353 }, { protocol: TCP, port: 5353 }]
    to:
      - namespaceSelector:
          matchExpressions: [{ key: kubernetes.io/metadata.name, operator: In, values: [kube-system, openshift-dns] }]
  {{- with .Values.networkPolicy.dnsCidrs }}
  - ports: [{ protocol: UDP, port: 53 }, { protocol: TCP, port: 53 }]
    to:
      {{- range . }}
      - ipBlock: { cidr: {{ quote . }} }
      {{- end }}
  {{- end }}
  {{- if .Values.networkPolicy.publicHttps }}
  - ports: [{ protocol: TCP, port: 443 }]
    to:
      - ipBlock:
          cidr: 0.0.0.0/0
          except: [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 168.63.129.16/32, 169.254.0.0/16, 172.16.0.0/12,
                   192.0.0.0/24, 192.168.0.0/16, 198.18.0.0/15, 224.0.0.0/3]
      - ipBlock: { cidr: "2000::/3" }
  {{- end }}
  {{- range .Values.networkPolicy.allow }}
  - to:
      {{- if .cidr }}
      - ipBlock: { cidr: {{ quote .cidr }} }
      {{- else }}
      - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: {{ quote .namespace }} } }
      {{- end }}
    {{- with .port }}
    ports: [{ protocol: TCP, port: {{ int . }} }]
    {{- end }}
  {{- end }}
  {{- range .Values.networkPolicy.extraEgress }}
  - {{ toJson . }}
  {{- end }}
{{- end }}

{{- /* If all namespaces are watched, this renders nothing, and the operator applies the policy before each run. */}}
{{- if .Values.networkPolicy.enabled }}
{{- if and (not (regexMatch "^$|:443/?$" .Values.network.httpsProxy)) (not .Values.networkPolicy.allow) (not .Values.networkPolicy.extraEgress) }}
{{- fail "run pods could not reach network.httpsProxy: add its address and port to networkPolicy.allow" }}
{{- end }}
{{- range include "postern.watched" . | fromJsonArray }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-runs
  namespace: {{ quote . }}
  labels:
    {{- include "postern.labels" $ | nindent 4 }}
spec:
  {{- include "postern.networkPolicy" $ | nindent 2 }}
{{- end }}
{{- end }}

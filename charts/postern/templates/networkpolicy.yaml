{{- /* An IPv4 range as a NAT64 gateway makes it reachable over IPv6. */}}
{{- define "postern.nat64" -}}
{{- $n := regexSplit "[./]" . -1 }}
{{- $address := printf "64:ff9b::%x:%x" (add (mul (index $n 0) 256) (index $n 1)) (add (mul (index $n 2) 256) (index $n 3)) }}
{{- printf "%s/%d" (regexReplaceAll "::0:(0$)?" $address "::") (add (index $n 4) 96) }}
{{- end }}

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
      {{- $ipv4 := list "0.0.0.0/8" "10.0.0.0/8" "100.64.0.0/10" "127.0.0.0/8" "168.63.129.16/32" "169.254.0.0/16" "172.16.0.0/12" "192.0.0.0/24" "192.168.0.0/16" "198.18.0.0/15" "224.0.0.0/3" }}
      {{- $ipv6 := list }}
      {{- range .Values.networkPolicy.privateCidrs }}
      {{- /* An IPv6 range outside 2000::/3 is closed anyway, and says nothing about those that look public. */}}
      {{- if regexMatch "^[23][0-9a-fA-F]{3}:" . }}{{ $ipv6 = append $ipv6 . }}{{ else if not (contains ":" .) }}{{ $ipv4 = append $ipv4 . }}{{ end }}
      {{- end }}
      - ipBlock: { cidr: 0.0.0.0/0, except: {{ toJson $ipv4 }} }
      - ipBlock:
          cidr: "64:ff9b::/96"
          except:
            {{- range $ipv4 }}
            - {{ include "postern.nat64" . | quote }}
            {{- end }}
      {{- if $ipv6 }}
      - ipBlock:
          cidr: "2000::/3"
          {{- /* Teredo and 6to4 addresses stand for IPv4 addresses. */}}
          except:
            {{- range concat (list "2001::/32" "2002::/16") $ipv6 }}
            - {{ quote . }}
            {{- end }}
      {{- end }}
  {{- end }}
  {{- if include "postern.hasArchive" . }}
  - ports: [{ protocol: TCP, port: 8080 }]
    to:
      - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: {{ quote .Release.Namespace }} } }
        podSelector:
          matchLabels:
            {{- include "postern.archiveSelector" . | nindent 12 }}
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

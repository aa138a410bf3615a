apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: backlog }
spec:
  agentDefRef: backlog
  maxConcurrentRuns: 2
  template:
    spec:
      containers:
        - name: agent # Add an image that has your toolchain.
          resources: { limits: { memory: 1Gi } }

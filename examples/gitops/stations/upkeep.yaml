apiVersion: agents.re-cinq.com/v1beta1
kind: Station
metadata: { name: upkeep }
spec:
  agentDefRef: upkeep
  concurrencyPolicy: Forbid
  template:
    spec:
      containers:
        - name: agent # Add an image that has your toolchain.
          resources: { limits: { memory: 1Gi } }

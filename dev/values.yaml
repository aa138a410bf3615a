# With the courier's 256Mi and the gateway's 96Mi, the demo's pod has a memory limit of 768Mi in total.
run:
  resources:
    agent:
      requests: { memory: 256Mi, ephemeral-storage: 64Mi }
      limits: { memory: 416Mi }

# Gitea and the scripted model are on a private address.
networkPolicy:
  allow: [{ cidr: 10.77.0.1/32 }, { cidr: 172.16.0.0/12 }]
webhook:
  enabled: true

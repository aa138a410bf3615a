# With the courier's 256Mi, the demo's run is held to 768Mi in all.
run:
  resources:
    agent:
      limits: { memory: 512Mi }

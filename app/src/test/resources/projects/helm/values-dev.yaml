head:
  enableInTreeAutoscaling: true
worker:
  maxReplicas: 8
  resources:
    limits: {cpu: 4, nvidia.com/gpu: 1}

head:
  enableInTreeAutoscaling: true
  rayVersion: 2.54.0
additionalWorkerGroups:
  gpu:
    disabled: false
    replicas: 0
    minReplicas: 0
    maxReplicas: 2 # the quota
    nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}
    resources:
      limits: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}

apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: ml}
spec:
  rayVersion: 2.54.0
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        containers: [{name: ray, resources: {limits: {cpu: 2, memory: 8Gi}}}]
  workerGroupSpecs:
    - groupName: gpu
      minReplicas: 0
      maxReplicas: 4
      rayStartParams: {}
      template:
        spec:
          containers: [{name: ray, resources: {limits: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}}}]

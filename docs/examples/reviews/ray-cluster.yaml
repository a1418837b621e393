apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
spec:
  rayVersion: 2.54.0
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
  workerGroupSpecs:
    - groupName: cpu-spot
      replicas: 1
      minReplicas: 1
      maxReplicas: 3
      labels:
        ray.io/market-type: spot
      resources:
        CPU: "4"
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0

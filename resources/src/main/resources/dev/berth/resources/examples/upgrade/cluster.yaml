# Spot nodes up to a limit, and on-demand
# nodes of which none is running.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: upgrade
spec:
  rayVersion: "2.54.0"
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}  # keep work off the head
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: "4", memory: 16Gi}
  workerGroupSpecs:
    - groupName: spot
      replicas: 1
      minReplicas: 1
      maxReplicas: 2
      labels:
        ray.io/market-type: spot
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "8", memory: 32Gi}
    - groupName: on-demand
      replicas: 0
      minReplicas: 0
      maxReplicas: 4
      labels:
        ray.io/market-type: on-demand
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "8", memory: 32Gi}

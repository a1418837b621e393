# GPU groups in two zones, both at zero.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: floor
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
    - groupName: l4-east
      replicas: 0
      minReplicas: 0
      maxReplicas: 4
      labels:
        ray.io/accelerator-type: L4
        zone: east
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "8", memory: 64Gi, nvidia.com/gpu: "2"}
    - groupName: l4-west
      replicas: 0
      minReplicas: 0
      maxReplicas: 4
      labels:
        ray.io/accelerator-type: L4
        zone: west
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "8", memory: 64Gi, nvidia.com/gpu: "2"}

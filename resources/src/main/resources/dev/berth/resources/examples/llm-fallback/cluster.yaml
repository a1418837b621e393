# One H100 node, which cannot grow, and
# A100 nodes beside it.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: llm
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
    - groupName: h100
      replicas: 1
      minReplicas: 1
      maxReplicas: 1
      labels:
        ray.io/accelerator-type: H100
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "16", memory: 256Gi, nvidia.com/gpu: "4"}
    - groupName: a100
      replicas: 1
      minReplicas: 1
      maxReplicas: 3
      labels:
        ray.io/accelerator-type: A100
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "16", memory: 256Gi, nvidia.com/gpu: "4"}

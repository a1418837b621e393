# An ordinary KubeRay manifest: TPU
# slices, GPUs, and CPU nodes on spot
# and on demand.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: tour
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
    - groupName: tpu-v6e
      replicas: 2
      minReplicas: 2
      maxReplicas: 4
      numOfHosts: 4
      labels:
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-topology: 4x4
      template:
        spec:
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "24", memory: 192Gi, google.com/tpu: "4"}
    - groupName: tpu-v5p
      replicas: 1
      minReplicas: 1
      maxReplicas: 1
      numOfHosts: 8
      labels:
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-topology: 2x4x4
      template:
        spec:
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v5p-slice
            cloud.google.com/gke-tpu-topology: 2x4x4
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "24", memory: 192Gi, google.com/tpu: "4"}
    - groupName: h100
      replicas: 2
      minReplicas: 0
      maxReplicas: 6
      labels:
        ray.io/accelerator-type: H100
        ray.io/market-type: on-demand
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "48", memory: 512Gi, nvidia.com/gpu: "8"}
    - groupName: cpu-spot
      replicas: 3
      minReplicas: 0
      maxReplicas: 8
      labels:
        ray.io/market-type: spot
        pool: cpu
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "16", memory: 64Gi}
    - groupName: cpu
      replicas: 1
      minReplicas: 1
      maxReplicas: 2
      labels:
        ray.io/market-type: on-demand
        pool: cpu
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "16", memory: 64Gi}

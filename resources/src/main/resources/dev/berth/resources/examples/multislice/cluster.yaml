# Three v4 slices of two hosts each.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: multislice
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
    # A reservation cannot scale from zero, so minReplicas keeps the slices up.
    - groupName: tpu-v4
      replicas: 3
      minReplicas: 3
      maxReplicas: 4
      numOfHosts: 2
      labels:
        ray.io/accelerator-type: TPU-V4
        ray.io/tpu-topology: 2x2x2
      template:
        spec:
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v4-podslice
            cloud.google.com/gke-tpu-topology: 2x2x2
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "24", memory: 192Gi, google.com/tpu: "4"}

# A TPU group at zero. Its nodes will
# have a topology label, but the
# autoscaler is not told so.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: from-zero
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
      replicas: 0
      minReplicas: 0
      maxReplicas: 2
      numOfHosts: 4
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

# Ray's autoscaler asks for pods, and Kubernetes decides whether they start.
# Here the `l4` pods lack a toleration, and a quota stops the last `h100` pods.
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: research, namespace: ml}
spec:
  rayVersion: "2.54.0"
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams: {num-cpus: "0"}
    template:
      spec:
        nodeSelector: {pool: general}
        containers:
          - name: ray
            image: rayproject/ray:2.54.0
            resources:
              limits: {cpu: "4", memory: 16Gi}
  workerGroupSpecs:
    - groupName: cpu
      replicas: 5
      minReplicas: 5
      maxReplicas: 8
      labels: {work: cpu}
      template:
        spec:
          nodeSelector: {pool: general}
          containers:
            - name: ray
              image: rayproject/ray:2.54.0
              resources:
                limits: {cpu: "7", memory: 24Gi}
    - groupName: l4
      maxReplicas: 4
      labels: {ray.io/accelerator-type: L4}
      template:
        spec:
          nodeSelector: {pool: l4}
          containers:
            - name: ray
              image: rayproject/ray:2.54.0-gpu
              resources:
                limits: {cpu: "11", memory: 40Gi, nvidia.com/gpu: "1"}
    - groupName: h100
      maxReplicas: 6
      labels: {ray.io/accelerator-type: H100}
      template:
        spec:
          nodeSelector: {pool: h100}
          tolerations:
            - {key: nvidia.com/gpu, operator: Exists}
          containers:
            - name: ray
              image: rayproject/ray:2.54.0-gpu
              resources:
                limits: {cpu: "180", memory: 1600Gi, nvidia.com/gpu: "8"}

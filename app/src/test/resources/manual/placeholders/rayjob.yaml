apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec: {template: {spec: {containers: [{name: head, resources: {limits: {cpu: 2, memory: 8Gi}}}]}}}
    workerGroupSpecs:
      - groupName: gpu
        replicas: ${POOL_SIZE}
        maxReplicas: ${POOL_SIZE}
        template:
          spec:
            containers:
              - name: worker
                resources:
                  limits:
                    cpu: 8
                    nvidia.com/gpu: ${CARDS}

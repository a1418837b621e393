resources: [../../base]
patches:
  - target: {kind: RayCluster}
    patch: |
      - op: replace
        path: /spec/workerGroupSpecs/0/maxReplicas
        value: 1

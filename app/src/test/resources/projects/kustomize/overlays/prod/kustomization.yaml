resources: [../../base]
namePrefix: prod-
patches:
  - path: size.yaml
    target: {kind: RayCluster}

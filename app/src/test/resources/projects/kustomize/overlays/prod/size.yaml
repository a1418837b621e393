# The quota.
- op: replace
  path: /spec/workerGroupSpecs/0/maxReplicas
  value: 2

image: {repository: rayproject/ray, tag: 2.54.0}
head:
  resources: {limits: {cpu: "1", memory: 2G}}
worker:
  groupName: workergroup
  replicas: 1
  minReplicas: 1
  maxReplicas: 3
  resources: {limits: {cpu: "1", memory: 1G}}
additionalWorkerGroups: {}

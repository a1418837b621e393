# The namespace's quota, the pools that can grow, and the nodes and pods of the cluster.
apiVersion: v1
kind: ResourceQuota
metadata: {name: gpus, namespace: ml}
spec:
  hard:
    requests.nvidia.com/gpu: "32"
---
kubernetes:
  node_pools:
    general: {labels: {pool: general}, max_nodes: 6}
    l4: {labels: {pool: l4}, max_nodes: 2}
    h100: {labels: {pool: h100}, max_nodes: 6}
---
# kubectl get nodes,pods --all-namespaces -o yaml, trimmed
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: {name: general-a, labels: {pool: general, topology.kubernetes.io/zone: a}}
    status: {allocatable: {cpu: 15890m, memory: 58Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata: {name: general-b, labels: {pool: general, topology.kubernetes.io/zone: b}}
    status: {allocatable: {cpu: 15890m, memory: 58Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata: {name: l4-a, labels: {pool: l4, topology.kubernetes.io/zone: a}}
    spec: {taints: [{key: team, value: serving, effect: NoSchedule}]}
    status: {allocatable: {cpu: 23870m, memory: 88Gi, nvidia.com/gpu: "2", pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata: {name: h100-a, labels: {pool: h100, topology.kubernetes.io/zone: a}}
    spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
    status: {allocatable: {cpu: 207330m, memory: 1800Gi, nvidia.com/gpu: "8", pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata: {name: h100-b, labels: {pool: h100, topology.kubernetes.io/zone: a}}
    spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}
    status: {allocatable: {cpu: 207330m, memory: 1800Gi, nvidia.com/gpu: "8", pods: "110"}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: prometheus-0, namespace: monitoring}
    spec: {nodeName: general-a, containers: [{name: main, resources: {limits: {cpu: "3", memory: 12Gi}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: notebook-0, namespace: ml}
    spec: {nodeName: h100-a, containers: [{name: main, resources: {limits: {cpu: "48", memory: 400Gi, nvidia.com/gpu: "8"}}}]}

# A made-up cluster, with made-up prices. The Timeline has its night, when h100 could have only 2 hosts.
# Click a wait there to see why it was, then ask "Would it have helped?" of this file.
version: 1
cluster:
  idle_timeout_s: 600
  node_types:
    cpu:
      resources: {CPU: 32}
      min_workers: 1
      max_workers: 6
    h100:
      resources: {CPU: 96, GPU: 8}
      labels: {ray.io/accelerator-type: H100}
      min_workers: 1
      max_workers: 3
    l4:
      resources: {CPU: 8, GPU: 1}
      labels: {ray.io/accelerator-type: L4}
      max_workers: 10
    tpu-v6e:
      resources: {CPU: 44, TPU: 4}
      labels: {ray.io/accelerator-type: TPU-V6E}
      tpu: {version: v6e, topology: 4x4}
      hosts_per_replica: 4
      min_workers: 4
      max_workers: 4
prices:
  - {node_type: cpu, per_hour: 1.5}
  - {node_type: h100, per_hour: 80}
  - {node_type: l4, per_hour: 0.9}
  - {node_type: tpu-v6e, per_hour: 10}
  - {label_selector: {}, per_hour: 0.3}

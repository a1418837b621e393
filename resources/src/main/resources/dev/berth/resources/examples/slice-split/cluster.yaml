# Three v4 slices. Other work holds one
# host of the first, and one of the
# second.
version: 1
cluster:
  node_types:
    tpu:
      resources: {CPU: 8, TPU: 4}
      labels: {ray.io/tpu-topology: 2x2x2}
      tpu: {version: v4, topology: 2x2x2}
      hosts_per_replica: 2
      max_workers: 6
  nodes:
    - {id: tpu-0-0, type: tpu, available: {TPU: 0}}
    - {id: tpu-0-1, type: tpu}
    - {id: tpu-1-0, type: tpu}
    - {id: tpu-1-1, type: tpu, available: {TPU: 0}}
    - {id: tpu-2-0, type: tpu}
    - {id: tpu-2-1, type: tpu}

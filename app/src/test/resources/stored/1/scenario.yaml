version: 1
cluster:
  ray_version: "2.54.0"
  autoscaler: v2
  idle_timeout_s: 60
  node_types:
    headgroup:
      resources: {CPU: 0, memory: 17179869184}
      labels: {}
      min_workers: 0
      max_workers: 0
    tpu-v6e:
      resources: {CPU: 24, TPU: 4, memory: 206158430208, TPU-v6e-16-head: 1}
      labels: {ray.io/accelerator-type: TPU-V6E, ray.io/tpu-topology: 4x4}
      min_workers: 8
      max_workers: 16
      hosts_per_replica: 4
      tpu: {version: v6e, topology: 4x4}
    tpu-v5p:
      resources: {CPU: 24, TPU: 4, memory: 206158430208, TPU-v5p-64-head: 1}
      labels: {ray.io/accelerator-type: TPU-V5P, ray.io/tpu-topology: 2x4x4}
      min_workers: 8
      max_workers: 8
      hosts_per_replica: 8
      tpu: {version: v5p, topology: 2x4x4}
    h100:
      resources: {CPU: 48, GPU: 8, memory: 549755813888}
      labels: {ray.io/accelerator-type: H100, ray.io/market-type: on-demand}
      min_workers: 0
      max_workers: 6
      undeclared_labels: {ray.io/accelerator-type: H100}
    cpu-spot:
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/market-type: spot, pool: cpu}
      min_workers: 0
      max_workers: 8
    cpu:
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/market-type: on-demand, pool: cpu}
      min_workers: 1
      max_workers: 2
  nodes:
    - id: headgroup-0-0
      type: headgroup
      head: true
      resources: {CPU: 0, memory: 17179869184}
      labels: {ray.io/node-group: headgroup}
    - id: tpu-v6e-0-0
      type: tpu-v6e
      resources:
        CPU: 24
        TPU: 4
        memory: 206158430208
        "accelerator_type:TPU-V6E": 1
        tpu-v6e-0: 1
        TPU-v6e-16-head: 1
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-0
        ray.io/tpu-worker-id: "0"
    - id: tpu-v6e-0-1
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-0: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-0
        ray.io/tpu-worker-id: "1"
    - id: tpu-v6e-0-2
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-0: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-0
        ray.io/tpu-worker-id: "2"
    - id: tpu-v6e-0-3
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-0: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-0
        ray.io/tpu-worker-id: "3"
    - id: tpu-v6e-1-0
      type: tpu-v6e
      resources:
        CPU: 24
        TPU: 4
        memory: 206158430208
        "accelerator_type:TPU-V6E": 1
        tpu-v6e-1: 1
        TPU-v6e-16-head: 1
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-1
        ray.io/tpu-worker-id: "0"
    - id: tpu-v6e-1-1
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-1: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-1
        ray.io/tpu-worker-id: "1"
    - id: tpu-v6e-1-2
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-1: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-1
        ray.io/tpu-worker-id: "2"
    - id: tpu-v6e-1-3
      type: tpu-v6e
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V6E": 1, tpu-v6e-1: 1}
      labels:
        ray.io/node-group: tpu-v6e
        ray.io/accelerator-type: TPU-V6E
        ray.io/tpu-pod-type: v6e-16
        ray.io/tpu-topology: 4x4
        ray.io/tpu-slice-name: tpu-v6e-1
        ray.io/tpu-worker-id: "3"
    - id: tpu-v5p-0-0
      type: tpu-v5p
      resources:
        CPU: 24
        TPU: 4
        memory: 206158430208
        "accelerator_type:TPU-V5P": 1
        tpu-v5p-0: 1
        TPU-v5p-64-head: 1
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "0"
    - id: tpu-v5p-0-1
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "1"
    - id: tpu-v5p-0-2
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "2"
    - id: tpu-v5p-0-3
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "3"
    - id: tpu-v5p-0-4
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "4"
    - id: tpu-v5p-0-5
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "5"
    - id: tpu-v5p-0-6
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "6"
    - id: tpu-v5p-0-7
      type: tpu-v5p
      resources: {CPU: 24, TPU: 4, memory: 206158430208, "accelerator_type:TPU-V5P": 1, tpu-v5p-0: 1}
      labels:
        ray.io/node-group: tpu-v5p
        ray.io/accelerator-type: TPU-V5P
        ray.io/tpu-pod-type: v5p-64
        ray.io/tpu-topology: 2x4x4
        ray.io/tpu-slice-name: tpu-v5p-0
        ray.io/tpu-worker-id: "7"
    - id: h100-0-0
      type: h100
      resources: {CPU: 48, GPU: 8, memory: 549755813888, "accelerator_type:H100": 1}
      labels: {ray.io/node-group: h100, ray.io/accelerator-type: H100, ray.io/market-type: on-demand}
    - id: h100-1-0
      type: h100
      resources: {CPU: 48, GPU: 8, memory: 549755813888, "accelerator_type:H100": 1}
      labels: {ray.io/node-group: h100, ray.io/accelerator-type: H100, ray.io/market-type: on-demand}
    - id: cpu-spot-0-0
      type: cpu-spot
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/node-group: cpu-spot, ray.io/market-type: spot, pool: cpu}
    - id: cpu-spot-1-0
      type: cpu-spot
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/node-group: cpu-spot, ray.io/market-type: spot, pool: cpu}
    - id: cpu-spot-2-0
      type: cpu-spot
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/node-group: cpu-spot, ray.io/market-type: spot, pool: cpu}
    - id: cpu-0-0
      type: cpu
      resources: {CPU: 16, memory: 68719476736}
      labels: {ray.io/node-group: cpu, ray.io/market-type: on-demand, pool: cpu}
workloads:
  - name: rerank
    kind: actor
    resources: {CPU: 2, GPU: 1}
    label_selector: {ray.io/accelerator-type: H1000}
  - name: pretrain
    kind: tpu_slice
    topology: 4x4
    accelerator_version: v6e
    resources_per_bundle: {TPU: 4}
  - name: distill
    kind: train
    num_workers: 8
    use_tpu: true
    topology: 2x4x4
    accelerator_type: TPU-V5P
  - name: chat
    kind: serve_deployment
    num_replicas: 3
    ray_actor_options:
      num_cpus: 8
      num_gpus: 4
      label_selector: {ray.io/accelerator-type: H100}
  - name: finetune
    kind: train
    num_workers: 2
    use_gpu: true
    resources_per_worker: {GPU: 8}
  - name: ingest
    kind: actor
    count: 10
    num_cpus: 4
    label_selector: {ray.io/market-type: spot}
    fallback_strategy: [{label_selector: {pool: cpu}}]

# Berth plans again as you type.
# One of these cannot run: put the caret
# on the red line and press Alt+Enter.
version: 1
workloads:
  - name: rerank
    kind: actor
    resources: {CPU: 2, GPU: 1}
    label_selector:
      ray.io/accelerator-type: H1000

  - name: pretrain
    kind: tpu_slice
    accelerator_version: v6e
    topology: 4x4
    resources_per_bundle: {TPU: 4}

  - name: distill
    kind: train
    use_tpu: true
    accelerator_type: TPU-V5P
    topology: 2x4x4
    num_workers: 8

  - name: chat
    kind: serve_deployment
    num_replicas: 3
    ray_actor_options:
      num_cpus: 8
      num_gpus: 4
      label_selector:
        ray.io/accelerator-type: H100

  - name: finetune
    kind: train
    num_workers: 2
    use_gpu: true
    resources_per_worker: {GPU: 8}

  - name: ingest
    kind: actor
    count: 10
    num_cpus: 4
    label_selector:
      ray.io/market-type: spot
    fallback_strategy:
      - label_selector: {pool: cpu}

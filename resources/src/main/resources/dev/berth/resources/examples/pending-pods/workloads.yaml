version: 1
workloads:
  - name: preprocess
    kind: actor
    count: 5
    num_cpus: 4
    label_selector: {work: cpu}
  - name: embed
    kind: serve_deployment
    num_replicas: 2
    ray_actor_options: {num_gpus: 1, label_selector: {ray.io/accelerator-type: L4}}
  - name: finetune
    kind: train
    num_workers: 4
    use_gpu: true
    resources_per_worker: {GPU: 8}
    label_selector: {ray.io/accelerator-type: H100}

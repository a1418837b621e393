# Replicas prefer H100s and take A100s
# when those are full.
# Try num_replicas: 5. Ray 2.54 launches
# nothing for a fallback.
version: 1
workloads:
  - name: llm
    kind: serve_deployment
    num_replicas: 3
    ray_actor_options:
      num_gpus: 2
      label_selector:
        ray.io/accelerator-type: H100
      fallback_strategy:
        - label_selector:
            ray.io/accelerator-type: A100

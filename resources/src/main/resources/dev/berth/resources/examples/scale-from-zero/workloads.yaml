# This runs while a slice is up, and
# hangs for ever when none is.
version: 1
workloads:
  - name: shard
    kind: placement_group
    bundles: [{TPU: 4}, {TPU: 4}, {TPU: 4}, {TPU: 4}]
    bundle_label_selector:
      - &slice {ray.io/tpu-topology: 4x4}
      - *slice
      - *slice
      - *slice

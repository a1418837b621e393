# A topology names a shape, not a
# slice, so Ray may take one host from
# each of two.
version: 1
workloads:
  - name: shard
    kind: placement_group
    bundles: [{TPU: 4}, {TPU: 4}]
    bundle_label_selector:
      - ray.io/tpu-topology: 2x2x2
      - ray.io/tpu-topology: 2x2x2

# Training across two slices, and a
# third reserved for evaluation.
# Ray claims each slice by its head
# resource, then pins the workers to it
# by name.
version: 1
workloads:
  - name: pretrain
    kind: train
    use_tpu: true
    accelerator_type: TPU-V4
    topology: 2x2x2
    num_workers: 4  # two hosts in each of two slices

  - name: evaluate
    kind: tpu_slice
    accelerator_version: v4
    topology: 2x2x2

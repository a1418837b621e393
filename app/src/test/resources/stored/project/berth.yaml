# Paths are relative to this file. `berth plan --env NAME` picks an environment; the first is the default.
version: 1
environments:
  cluster:
    files: [k8s/cluster.yaml, workloads.yaml]
    code: ["."]
    entrypoints: ["python embed.py"]

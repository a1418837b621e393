name: model
working_dir: .
applications: [{import_path: "model:app"}]
compute_config:
  head_node: {instance_type: m5.2xlarge}
  worker_nodes: [{instance_type: m5.4xlarge, min_nodes: 0, max_nodes: 2}]

# Made-up prices, for each host and hour.
prices:
  - {node_type: tpu-v6e, per_hour: 10}
  - {node_type: tpu-v5p, per_hour: 16}
  - {node_type: h100, per_hour: 80}
  - {label_selector: {ray.io/market-type: spot}, per_hour: 0.25}
  - {node_type: cpu, per_hour: 0.8}
  - {node_type: headgroup, per_hour: 0.2}

# Ray 2.54 launches nothing for a fallback.
# Try Ray 2.56 in the status bar: it starts
# on-demand nodes for these actors.
version: 1
workloads:
  - name: crawl
    kind: actor
    count: 6
    num_cpus: 4
    label_selector:
      ray.io/market-type: spot
    fallback_strategy:
      - label_selector:
          ray.io/market-type: on-demand

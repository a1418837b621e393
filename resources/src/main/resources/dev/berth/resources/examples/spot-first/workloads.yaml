# Under What if, take the spot nodes
# away and see what moves and what
# stops.
version: 1
workloads:
  - name: crawl
    kind: actor
    count: 4
    num_cpus: 2
    label_selector:
      ray.io/market-type: spot
    fallback_strategy:
      - label_selector:
          ray.io/market-type: on-demand

  - name: backfill
    kind: actor
    count: 2
    num_cpus: 4
    label_selector:
      ray.io/market-type: spot

  - name: report
    kind: job
    entrypoint: python report.py
    entrypoint_num_cpus: 1
    entrypoint_label_selector:
      ray.io/market-type: "!spot"
    work_listed: true

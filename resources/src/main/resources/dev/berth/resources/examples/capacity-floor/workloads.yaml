# request_resources reserves nothing:
# it keeps nodes up, so that work
# starts at once.
version: 1
workloads:
  - name: warm-gpus
    kind: request_resources
    bundles: [{GPU: 2}, {GPU: 2}, {GPU: 2}]
    bundle_label_selectors:
      - {zone: east}
      - {zone: east}
      - {zone: west}

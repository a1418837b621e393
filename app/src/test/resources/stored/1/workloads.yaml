workloads:
  - {name: Model, kind: serve_deployment, application: llm, ray_actor_options: {label_selector: {zone: b}}}
  - {name: floor, kind: request_resources, bundles: [{CPU: 1}], bundle_label_selectors: [{zone: a}]}
  - {name: hold, kind: placement_group, bundles: [{CPU: 1}], bundle_label_selector: [{zone: b}]}
  - {name: pretrain, kind: tpu_slice, accelerator_version: v4, topology: 2x2x2}
  - {name: etl, kind: job, entrypoint: python etl.py, entrypoint_label_selector: {zone: b}}

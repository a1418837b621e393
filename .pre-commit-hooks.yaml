- id: berth-diff
  name: berth diff
  description: Fails if the commit stops a Ray workload or brings a new error. Needs `berth` on the PATH.
  entry: berth diff HEAD --all-envs
  language: system
  files: '\.(ya?ml|json|py|tpl)$'
  pass_filenames: false

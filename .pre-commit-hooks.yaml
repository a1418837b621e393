- id: berth-diff
  name: berth diff
  description: Fails if the commit stops a Ray workload or brings a new error. Needs one of Berth's packages installed.
  entry: berth diff HEAD --all-envs
  language: system
  files: '\.(ya?ml|json|py|tpl)$'
  pass_filenames: false

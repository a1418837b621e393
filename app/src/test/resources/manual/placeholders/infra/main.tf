resource "kubectl_manifest" "ray" {
  yaml_body = templatefile("${path.module}/../rayjob.yaml", { POOL_SIZE = 2, CARDS = 1 })
}

# Stand-ins for KubeRay's CRDs, which demo-kube uses when KubeRay's own are not there. They have what the tests rely on:
# the API server refuses an unknown field directly under `spec`, and fills in a worker group's defaults.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rayclusters.ray.io}
spec:
  group: ray.io
  scope: Namespaced
  names: {kind: RayCluster, plural: rayclusters}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                rayVersion: {type: string}
                suspend: {type: boolean}
                enableInTreeAutoscaling: {type: boolean}
                autoscalerOptions: {type: object, x-kubernetes-preserve-unknown-fields: true}
                headGroupSpec: {type: object, x-kubernetes-preserve-unknown-fields: true}
                workerGroupSpecs:
                  type: array
                  items:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      replicas: {type: integer, default: 0}
                      minReplicas: {type: integer, default: 0}
                      maxReplicas: {type: integer, default: 2147483647}
                      numOfHosts: {type: integer, default: 1}
                      labels: {type: object, additionalProperties: {type: string}}
                      resources: {type: object, additionalProperties: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rayservices.ray.io}
spec:
  group: ray.io
  scope: Namespaced
  names: {kind: RayService, plural: rayservices}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                serveConfigV2: {type: string}
                rayClusterConfig: {type: object, x-kubernetes-preserve-unknown-fields: true}

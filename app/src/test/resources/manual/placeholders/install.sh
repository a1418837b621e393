#!/usr/bin/env bash
CPUS="${CPUS:-2}"

kubectl apply -f - <<EOF
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: installed}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
          - name: head
            resources:
              limits:
                cpu: ${CPUS}
                memory: 8Gi
EOF

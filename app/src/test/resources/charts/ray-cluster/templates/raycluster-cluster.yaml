{{- /* The traps: a maximum of 0 renders as no limit, and a group's `labels` go on its pods. */}}
{{- define "pods" }}
rayStartParams: {{ toJson (.group.rayStartParams | default dict) }}
template:
  metadata:
    labels: {{ toJson (.group.labels | default dict) }}
    annotations: {{ toJson (.group.annotations | default dict) }}
  spec:
    nodeSelector: {{ toJson (.group.nodeSelector | default dict) }}
    containers:
      - name: ray
        image: {{ .image.repository }}:{{ .image.tag }}
        env: {{ toJson (.group.containerEnv | default list) }}
        resources: {{ toJson .group.resources }}
{{- end }}
{{- $groups := list (list .Values.worker.groupName .Values.worker) }}
{{- range $name, $group := .Values.additionalWorkerGroups }}{{ $groups = append $groups (list $name $group) }}{{ end }}
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: {{ .Release.Name }}
spec:
  enableInTreeAutoscaling: {{ .Values.head.enableInTreeAutoscaling | default false }}
  autoscalerOptions: {{ toJson (.Values.head.autoscalerOptions | default dict) }}
  headGroupSpec:
    {{- include "pods" (dict "group" .Values.head "image" .Values.image) | indent 4 }}
  workerGroupSpecs:
  {{- range $groups }}
  {{- $values := last . }}
  - groupName: {{ first . }}
    replicas: {{ $values.replicas }}
    minReplicas: {{ $values.minReplicas | default 0 }}
    maxReplicas: {{ $values.maxReplicas | default 2147483647 }}
    numOfHosts: {{ $values.numOfHosts | default 1 }}
    {{- include "pods" (dict "group" $values "image" $.Values.image) | indent 4 }}
  {{- end }}

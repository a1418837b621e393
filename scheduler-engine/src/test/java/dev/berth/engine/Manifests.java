package dev.berth.engine;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;

/** Small KubeRay manifests. */
public final class Manifests {
    public static final String TPU_GROUP = """
    - groupName: tpu   # the big one
      replicas: 0
      maxReplicas: 2
      numOfHosts: 4
      template:
        spec:
          nodeSelector:
            cloud.google.com/gke-tpu-accelerator: tpu-v6e-slice
            cloud.google.com/gke-tpu-topology: 4x4
          containers:
            - resources: {limits: {cpu: 24, google.com/tpu: 4}}
    """;

    private Manifests() {}

    /** A group of 4 CPUs, with more lines of its own. */
    public static String group(String name, String... lines) {
        return "- groupName: " + name + "\n"
                + Arrays.stream(lines).map(line -> "  " + line + "\n").collect(joining())
                + "  template: {spec: {containers: [{resources: {limits: {cpu: 4}}}]}}\n";
    }

    public static String cluster(String groups) {
        return """
    # Owned by the platform team.
    apiVersion: ray.io/v1
    kind: RayCluster
    metadata: {name: demo}
    spec:
      enableInTreeAutoscaling: true
      headGroupSpec:
        rayStartParams: {num-cpus: "0"}
        template: {spec: {containers: [{name: ray}]}}
      workerGroupSpecs:
    """ + groups.indent(4);
    }
}

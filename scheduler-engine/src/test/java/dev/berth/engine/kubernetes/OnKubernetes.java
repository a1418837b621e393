package dev.berth.engine.kubernetes;

import static java.util.stream.Collectors.joining;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.fix.Fixer;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.kubernetes.operator.GroupPods;
import dev.berth.engine.kubernetes.scheduler.MachineState;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.text.SourceText;
import java.util.List;
import java.util.stream.Stream;

/** Writes small KubeRay manifests and Kubernetes objects for tests, and plans them. */
public final class OnKubernetes {
    /** A machine for the head alone, which every {@link #cluster} selects. */
    public static final String HEAD_MACHINE =
            node("system", "role: head", "cpu: 4, memory: 16Gi", "taints: [{key: head, effect: NoSchedule}]");

    private OnKubernetes() {}

    public static String cluster(String... groups) {
        return "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: demo, namespace: ml, labels: {}}\nspec:\n"
                + spec(groups).indent(2);
    }

    public static String job(String fields, String... groups) {
        return "apiVersion: ray.io/v1\nkind: RayJob\nmetadata: {name: demo, namespace: ml, labels: {}, annotations: {berth/work-listed: 'true'}}\nspec:\n  entrypoint: python run.py\n  "
                + fields + "\n  rayClusterSpec:\n" + spec(groups).indent(4);
    }

    public static String service(String... groups) {
        return "apiVersion: ray.io/v1\nkind: RayService\nmetadata: {name: demo, namespace: ml}\nspec:\n  rayClusterConfig:\n"
                + spec(groups).indent(4);
    }

    private static String spec(String... groups) {
        return """
                enableInTreeAutoscaling: true
                headGroupSpec:
                  rayStartParams: {num-cpus: "0"}
                  template: {spec: {nodeSelector: {role: head}, tolerations: [{key: head, operator: Exists}], containers: [{name: ray, resources: {limits: {cpu: 1, memory: 4Gi}}}]}}
                workerGroupSpecs:
                """ + String.join("", groups);
    }

    public static String withoutAutoscaler(String manifest) {
        return manifest.replace("enableInTreeAutoscaling: true", "enableInTreeAutoscaling: false");
    }

    public static String inQueue(String label, String manifest) {
        return manifest.replace("labels: {}", "labels: {" + label + "}");
    }

    /** Returns a group that starts with {@code replicas} and may grow to 8. {@code podFields} are more keys of the pod's spec, in flow style. */
    public static String group(String name, int replicas, String limits, String podFields) {
        return "- groupName: " + name + "\n  minReplicas: " + replicas
                + "\n  maxReplicas: 8\n  template: {spec: {containers: [{name: ray, resources: {limits: {" + limits
                + "}}}]" + (podFields.isEmpty() ? "" : ", " + podFields) + "}}\n";
    }

    public static String node(String name, String labels, String allocatable, String spec) {
        return "{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {" + labels + "}}, spec: {" + spec
                + "}, status: {allocatable: {" + allocatable + "}}}\n";
    }

    public static String pod(String name, String metadata, String spec, String requests) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", " + metadata + "}, spec: {" + spec
                + ", containers: [{name: c, resources: {requests: {" + requests + "}}}]}}\n";
    }

    public static String quota(String spec, String status) {
        return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: ml}, spec: {" + spec
                + "}, status: {" + status + "}}\n";
    }

    /** Returns the workload {@code w}: that many actors, each with these arguments. */
    public static String actors(int count, String arguments) {
        return "workloads: [{name: w, kind: actor, count: " + count + ", " + arguments + "}]\n";
    }

    public static DryRun read(String... documents) {
        return DryRun.read(new DryRunInputs(
                List.of(new SourceText("in.yaml", String.join("---\n", documents))), FileResolver.NONE));
    }

    public static PlanAnalysis plan(String... documents) {
        return read(documents).analyse(WhatIf.NONE);
    }

    public static GroupPods pods(PlanAnalysis analysis, String group) {
        return analysis.plan().kubernetes().orElseThrow().simulation().group(group);
    }

    /** Returns a group's pods as {@code scheduled/wanted}, with the reasons of the first one that is not scheduled. */
    public static String tally(PlanAnalysis analysis, String group) {
        GroupPods pods = pods(analysis, group);
        return pods.scheduled() + "/" + pods.wanted()
                + pods.obstacle()
                        .map(obstacle -> " " + String.join(",", obstacle.reasons()))
                        .orElse("");
    }

    public static List<String> machines(PlanAnalysis analysis, String group) {
        return pods(analysis, group)
                .pods()
                .flatMap(pod -> Stream.ofNullable(pod.machine()))
                .map(MachineState::name)
                .toList();
    }

    public static WorkloadStatus status(PlanAnalysis analysis) {
        return analysis.plan().outcome("w").orElseThrow().status();
    }

    /** Returns the messages of a rule's findings, each after its severity. */
    public static String said(PlanAnalysis analysis, RuleId rule) {
        return analysis.findings().stream()
                .filter(finding -> finding.rule() == rule)
                .map(finding -> finding.severity().id() + ": " + finding.message())
                .collect(joining("\n"));
    }

    public static Fixer.Repair fix(String... documents) {
        DryRun run = read(documents);
        return new Fixer(run, run.analyse(WhatIf.NONE), Fixer.THOROUGH).repair();
    }
}

package dev.berth.engine.explain.kubernetes;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.explain.rule.Rule;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.finding.Severity;
import dev.berth.engine.kubernetes.Amounts;
import dev.berth.engine.kubernetes.Machine;
import dev.berth.engine.kubernetes.operator.GroupPods;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.provider.KubernetesNodeProvider;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reports GPU pods that take so much CPU or memory for each GPU that a machine runs out of it while GPUs are left. */
final class StrandedGpusRule extends Rule<KubernetesNodeProvider> {
    StrandedGpusRule() {
        super(RuleId.STRANDED_GPUS, Severity.WARNING);
    }

    @Override
    public List<Finding> match(KubernetesNodeProvider provider) {
        return provider.simulation().groups().stream()
                .flatMap(group -> group.pods()
                        .flatMap(pod -> Stream.ofNullable(pod.machine()))
                        .distinct()
                        .flatMap(machine -> stranding(group, machine.machine()).stream())
                        .limit(1))
                .toList();
    }

    private Optional<Finding> stranding(GroupPods group, Machine machine) {
        Amounts requests = group.pod().footprint().requests();
        String gpu = Lists.first(requests.names(), name -> Amounts.isGpu(name) && requests.get(name) > 0)
                .orElse(null);
        if (gpu == null) {
            return Optional.empty();
        }
        Amounts room = machine.allocatable().minus(machine.load().daemons().used());
        long podsByGpus = room.get(gpu) / requests.get(gpu);
        return Stream.of(Amounts.CPU, Amounts.MEMORY)
                .filter(name -> requests.get(name) > 0 && room.get(name) / requests.get(name) < podsByGpus)
                .min(Comparator.comparingLong(name -> room.get(name) / requests.get(name)))
                .map(scarce -> {
                    long pods = room.get(scarce) / requests.get(scarce);
                    Origin line = group.pod().containers().stream()
                            .limit(1)
                            .flatMap(ray ->
                                    ray.written("requests", scarce).or(() -> ray.written("limits", scarce)).stream())
                            .findFirst()
                            .orElse(group.written().origin());
                    return report(line, "A pod leaves GPUs of its machine unusable")
                            .about(group.name())
                            .text(pods == 1 ? "A pod of " : pods + " pods of ")
                            .fact("Group", code(group.name()))
                            .text(pods == 1 ? " leaves " : " leave ")
                            .fact(
                                    "Unusable",
                                    (room.get(gpu) - pods * requests.get(gpu)) + " of " + room.get(gpu) + " GPUs")
                            .text(" of the machine ")
                            .fact("Machine", code(machine.name()))
                            .text(" unusable to the group: each takes ")
                            .fact("Each pod takes", Amounts.describe(scarce, requests.get(scarce)))
                            .text(", and the machine has ")
                            .fact("The machine has", Amounts.format(scarce, room.get(scarce)))
                            .text(".")
                            .advice("With at most " + Amounts.describe(scarce, room.get(scarce) / podsByGpus)
                                    + " each, " + podsByGpus + " pods would fit. Or give each pod more GPUs.")
                            .build();
                });
    }
}

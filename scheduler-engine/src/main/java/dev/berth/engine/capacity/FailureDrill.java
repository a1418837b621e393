package dev.berth.engine.capacity;

import static dev.berth.engine.wording.Words.quote;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeLocation;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.input.InputException;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.plan.WorkloadStatus;
import dev.berth.engine.workload.KnownNeeds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Each failure domain taken away in turn.
 *
 * @param failures the gravest first
 * @param nodesSkipped whether there were too many nodes to try each alone
 */
public record FailureDrill(List<Failure> failures, boolean nodesSkipped) {
    public static final int MOST_SINGLE_NODES = 200;
    private static final int MOST_FAILURES = 5_000;

    /**
     * What one outage does.
     *
     * @param stops the workloads that ran before it, and do not after it, even with launches
     * @param returns those that ran without a launch, and now need one
     * @param takesHead whether the head is lost, which ends all work unless Ray's own state is kept elsewhere
     * @param certain false if what stops, or what does not, rests on something unknown
     */
    public record Failure(
            Selector outage,
            List<String> stops,
            List<String> returns,
            Map<String, Integer> launch,
            @Nullable PlanCost cost,
            boolean takesHead,
            boolean certain) {
        /** Such as {@code slice s-0}. */
        public String title() {
            Map.Entry<String, String> label =
                    outage.toMap().entrySet().iterator().next();
            return Map.of(
                                    Labels.ZONE,
                                    "zone ",
                                    Labels.MARKET_TYPE,
                                    "all ",
                                    Labels.NODE_GROUP,
                                    "type ",
                                    Labels.SLICE_NAME,
                                    "slice ",
                                    Labels.NODE_ID,
                                    "node ")
                            .getOrDefault(label.getKey(), label.getKey() + "=")
                    + label.getValue();
        }
    }

    /** The failures are the values of {@code keys}; with none, each zone, type, slice and node, and all spot. */
    public static FailureDrill of(DryRun run, List<String> keys, SearchProgress progress) {
        Cluster cluster = run.scenario().cluster();
        boolean few = cluster.nodes().size() <= MOST_SINGLE_NODES;
        List<Selector> outages = new ArrayList<>();
        keys.forEach(key -> outages.addAll(required(cluster, key)));
        if (keys.isEmpty()) {
            Stream.of(Labels.ZONE, Labels.NODE_GROUP, Labels.SLICE_NAME)
                    .forEach(key -> outages.addAll(domains(cluster, key)));
            outages.addAll(Lists.filter(
                    domains(cluster, Labels.MARKET_TYPE), Selector.of(Labels.MARKET_TYPE, "spot")::equals));
            outages.addAll(
                    few
                            ? domains(
                                    cluster.with(
                                            List.of(), Lists.filter(cluster.nodes(), node -> node.slice() == null)),
                                    Labels.NODE_ID)
                            : List.of());
        }
        if (outages.size() > MOST_FAILURES) {
            throw new InputException(
                    "--by", "These are " + outages.size() + " failures; Berth tries at most " + MOST_FAILURES + ".");
        }
        Map<String, WorkloadStatus> before = run.plan(progress.whatIf()).asGuessed().outcomes().stream()
                .collect(Collectors.toMap(WorkloadOutcome::name, WorkloadOutcome::status));
        AtomicInteger done = new AtomicInteger();
        List<Failure> failures = outages.parallelStream()
                .map(outage -> {
                    Failure failure = failure(run, before, outage, progress);
                    progress.done().accept((double) done.incrementAndGet() / outages.size());
                    return failure;
                })
                .sorted(Comparator.<Failure>comparingInt(each -> -each.stops.size())
                        .thenComparingInt(each -> -each.returns.size())
                        .thenComparingDouble(each -> each.cost == null ? 0 : -each.cost.perHour()))
                .toList();
        return new FailureDrill(failures, keys.isEmpty() && !few);
    }

    static List<Selector> required(Cluster cluster, String key) {
        List<Selector> domains = domains(cluster, key);
        if (domains.isEmpty()) {
            throw new InputException(key, "No worker or node type has the label " + quote(key) + ".");
        }
        return domains;
    }

    private static List<Selector> domains(Cluster cluster, String key) {
        return Lists.map(cluster.failureDomains(key), value -> Selector.of(key, value));
    }

    private static Failure failure(
            DryRun run, Map<String, WorkloadStatus> before, Selector outage, SearchProgress progress) {
        Cluster cluster = run.scenario().cluster();
        Plan after = run.plan(progress.whatIf().outage(outage, cluster)).asGuessed();
        List<WorkloadOutcome> ran = Lists.filter(
                after.outcomes(),
                each -> requireNonNull(before.get(each.name())).runs());
        List<WorkloadOutcome> stopped = Lists.filter(ran, each -> !each.status().runs());
        boolean seen = (stopped.isEmpty() || (cluster.unknown().isEmpty() && !after.gaveUp()))
                && ran.stream()
                        .allMatch(each -> (each.workload().live()
                                        ? each.workload().unknown().isEmpty()
                                        : KnownNeeds.decisiveGaps(each.workload())
                                                .isEmpty())
                                && each.unseen() == null)
                && cluster.nodes().stream()
                        .allMatch(node -> node.unknown()
                                .without(List.of(UnknownFields.IDLE))
                                .isEmpty());
        boolean takesHead = cluster.nodes().stream()
                .anyMatch(node -> node.head() && NodeLocation.of(node, cluster).isWithin(outage));
        return new Failure(
                outage,
                Lists.map(stopped, WorkloadOutcome::name),
                ran.stream()
                        .filter(each -> each.status() == WorkloadStatus.SCALE_UP
                                && before.get(each.name()) == WorkloadStatus.PLACED)
                        .map(WorkloadOutcome::name)
                        .toList(),
                after.launch(),
                PlanCost.of(after).orElse(null),
                takesHead,
                seen && !takesHead);
    }
}

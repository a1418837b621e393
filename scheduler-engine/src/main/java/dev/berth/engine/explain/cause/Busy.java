package dev.berth.engine.explain.cause;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.explain.evidence.Evidence;
import dev.berth.engine.explain.evidence.Phrases;
import dev.berth.engine.explain.evidence.Shortage;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.source.Words;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Work that fits once other work ends. */
final class Busy {
    private static final int MOST_HOLDERS = 4;

    private Busy() {}

    static Finding find(Evidence evidence, Outcome outcome) {
        Workload workload = outcome.workload();
        Bundle bundle = Stream.concat(
                        Stream.ofNullable(outcome.trace().stuck()),
                        workload.demand().needs().stream().flatMap(List::stream))
                .filter(need -> !evidence.fleet().feasible(need).isEmpty())
                .findFirst()
                .orElseThrow();
        Shortage shortage = evidence.shortage(bundle);
        String name = shortage.resource();
        String start = code(workload.name())
                + workload.tenure()
                        .waited(evidence.cluster)
                        .filter(time -> !time.isZero())
                        .map(time -> " has waited " + Words.duration(time) + ": ")
                        .orElse(" waits: ");
        if (name.startsWith(Resources.HIDDEN_PREFIX)) {
            return Rule.BUSY.error(
                    workload.place(),
                    start + "the nodes with room are at its `max_replicas_per_node`. Raise that, or add nodes.");
        }
        if (workload.demand() instanceof Demand.Slices slices && bundle.equals(slices.head())) {
            return Rule.BUSY.error(
                    workload.place(),
                    start + "it needs " + Words.count(slices.slices(), "slice") + " of " + slices.shape()
                            + ", and the head resources of all " + shortage.nodes() + " are taken"
                            + rivals(evidence, outcome, slices) + ". End a reservation, or add a slice.");
        }
        int left = outcome.units().size() - outcome.units().placed();
        String each = Resources.describe(name, bundle.resources().get(name));
        String need = left == 1
                ? "its " + (outcome.units().size() == 1 ? "" : "last ")
                        + workload.spec().unit() + " needs " + each
                : left + (left < outcome.units().size() ? " more " : " ")
                        + workload.spec().unit() + "s need up to " + each + " each";
        if (workload.demand() instanceof Demand.Gangs gangs
                && gangs.primary().needs().size() > 1
                && gangs.primary().bundles().contains(bundle)) {
            need = "the group is stuck on bundle " + gangs.primary().bundles().indexOf(bundle) + " ("
                    + bundle.resources() + "), which needs " + each;
        }
        String room = shortage.nodes() == 1
                ? "the one node" + Phrases.matching(bundle.selector()) + " that is large enough, "
                        + code(evidence.fleet()
                                .node(evidence.fleet().feasible(bundle).nextSetBit(0))
                                .shortName()) + ", has " + Resources.format(name, shortage.free()) + " free"
                : "the " + shortage.nodes() + " nodes" + Phrases.matching(bundle.selector())
                        + " that are large enough have " + Resources.format(name, shortage.free()) + " free, at most "
                        + Resources.format(name, shortage.mostFree()) + " on one";
        return Rule.BUSY.error(
                workload.place(),
                start + need + ", and " + room + "." + holders(evidence, shortage, workload)
                        + " It runs when that work ends, or with more nodes.");
    }

    private static String rivals(Evidence evidence, Outcome outcome, Demand.Slices own) {
        List<String> names = evidence.plan.outcomes().stream()
                .filter(other -> !other.name().equals(outcome.name())
                        && other.workload().demand() instanceof Demand.Slices slices
                        && slices.head().equals(own.head()))
                .map(Outcome::name)
                .toList();
        return names.isEmpty() ? "" : ", by " + codes(names, MOST_HOLDERS);
    }

    /** Such as {@code `Eval` of job `nightly` (8, for 6 hours)}. */
    private static String holder(Evidence evidence, Workload holder, String amount) {
        String job = holder.job();
        return code(holder.name()) + (job == null ? "" : " of job " + code(job)) + " (" + amount
                + holder.tenure()
                        .held(evidence.cluster)
                        .map(time -> ", for " + Words.duration(time))
                        .orElse("")
                + ")";
    }

    private static String holders(Evidence evidence, Shortage shortage, Workload workload) {
        String name = shortage.resource();
        List<String> holders = shortage.holders().stream()
                .limit(MOST_HOLDERS)
                .map(entry -> {
                    String amount = Resources.format(name, entry.getValue());
                    return entry.getKey().equals(workload.name())
                            ? "its own earlier " + workload.spec().unit() + "s (" + amount + ")"
                            : holder(evidence, evidence.plan.outcome(entry.getKey()).orElseThrow().workload(), amount);
                })
                .collect(Collectors.toCollection(ArrayList::new));
        if (shortage.holders().size() > MOST_HOLDERS) {
            holders.add(Words.count(shortage.holders().size() - MOST_HOLDERS, "more workload"));
        }
        if (Resources.fixed(shortage.unnamed()) > 0) {
            holders.add("work that is not listed here (" + Resources.format(name, shortage.unnamed()) + ")");
        }
        return holders.isEmpty() ? "" : " The " + name + " is held by " + Words.list(holders, holders.size()) + ".";
    }
}

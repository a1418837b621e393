package dev.berth.engine.autoscale;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.PlacementStrategy;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** One round of the autoscaler over a fleet, which it reads and does not change. */
public final class Autoscaler {
    private record Reason(String type, String why) {}

    private static final class Tally {
        int hosts;
        final Set<String> workloads = new LinkedHashSet<>();
    }

    private final Cluster cluster;
    private final RoundHosts hosts;
    private final PackingLedger constraintLedger;
    private final PackingLedger workLedger;
    private final Map<Reason, Tally> reasons = new LinkedHashMap<>();
    private final Map<Set<String>, String> firstWinners = new HashMap<>();
    private final Set<String> infeasible = new LinkedHashSet<>();

    private Autoscaler(Cluster cluster, RoundHosts hosts) {
        this.cluster = cluster;
        this.hosts = hosts;
        constraintLedger = new PackingLedger(hosts, true);
        workLedger = new PackingLedger(hosts, false);
    }

    /** Decides a round; {@code idleSeconds} tells how long each of the fleet's nodes has been idle. */
    public static ScalingDecision decide(
            Cluster cluster,
            Fleet fleet,
            PendingDemand backlog,
            LaunchableTypes provider,
            IntToDoubleFunction idleSeconds) {
        return decide(cluster, new RoundHosts(cluster, fleet, provider, true, backlog::priority), backlog, idleSeconds);
    }

    /**
     * Decides a round of a cluster that runs, where each node has the resources that its raylet adds.
     *
     * @param booting by type, the hosts that earlier rounds launched and that have not joined yet
     */
    public static ScalingDecision decideWhileRunning(
            Cluster cluster,
            Fleet fleet,
            Map<String, Integer> booting,
            PendingDemand backlog,
            LaunchableTypes provider,
            IntToDoubleFunction idleSeconds) {
        RoundHosts hosts = new RoundHosts(cluster, fleet, provider, true, backlog::priority);
        hosts.countImplicitResources();
        hosts.addBooting(booting);
        return decide(cluster, hosts, backlog, idleSeconds);
    }

    private static ScalingDecision decide(
            Cluster cluster, RoundHosts hosts, PendingDemand backlog, IntToDoubleFunction idleSeconds) {
        Autoscaler round = new Autoscaler(cluster, hosts);

        // As in Ray, nodes that are to end still take requests, and count against the limits, until the next round.
        TerminationChooser terminations = round.enforceBounds(idleSeconds);
        round.fit(backlog);
        terminations.idle(
                round.hosts,
                node -> round.constraintLedger.slot(node).isUsed()
                        || round.workLedger.slot(node).isUsed());
        List<ScalingDecision.Launch> launches = new ArrayList<>();
        round.reasons.forEach((reason, tally) -> launches.add(
                new ScalingDecision.Launch(reason.type, tally.hosts, List.copyOf(tally.workloads), reason.why)));
        return new ScalingDecision(round.hosts.planned(), launches, terminations.chosen(), round.infeasible);
    }

    /** The nodes that end because a limit is passed, once the minimums are launched. */
    public static List<ScalingDecision.Termination> aboveLimits(Cluster cluster, Fleet fleet) {
        return new Autoscaler(cluster, new RoundHosts(cluster, fleet, LaunchableTypes.ANYTHING, true, type -> 0))
                .enforceBounds(node -> fleet.node(node).idleSeconds())
                .chosen();
    }

    /** The hosts that a backlog would take, by type, if no limit held; empty if even that would not meet it. */
    public static Optional<Map<String, Integer>> wantedWithoutLimits(
            Cluster cluster, Fleet fleet, PendingDemand backlog, LaunchableTypes provider) {
        Autoscaler round = new Autoscaler(cluster, new RoundHosts(cluster, fleet, provider, false, backlog::priority));
        round.fit(backlog);
        return round.infeasible.isEmpty() ? Optional.of(round.hosts.planned()) : Optional.empty();
    }

    private TerminationChooser enforceBounds(IntToDoubleFunction idleSeconds) {
        launchMinimums();
        TerminationChooser terminations = new TerminationChooser(cluster, hosts.fleet(), idleSeconds);
        terminations.aboveLimits(-hosts.clusterRoom());
        return terminations;
    }

    private void launchMinimums() {
        for (int type = 0; type < hosts.types().size(); type++) {
            NodeType wanted = hosts.types().get(type);
            while (hosts.count(type) < wanted.minWorkers()
                    && hosts.room(type) > 0
                    && hosts.size() < InputLimits.NODES) {
                hosts.plan(type);
                tally(wanted, "its minimum is " + Words.count(wanted.minWorkers(), "host")).hosts +=
                        wanted.hostsPerLaunch();
            }
        }
    }

    private void fit(PendingDemand backlog) {
        if (!backlog.constraint().isEmpty()
                && !commitIfWhole(new BinPacking(constraintLedger, backlog.constraint(), false))) {
            infeasible.addAll(backlog.constraint().get(0).owners());
        }
        for (PendingDemand.PendingGang pending : backlog.gangs()) {
            int fitted = 0;
            while (fitted < pending.copies() && fitOne(backlog, pending)) {
                fitted++;
            }
            if (fitted < pending.copies()) {
                infeasible.add(pending.owner());
            }
        }
        BinPacking singles = new BinPacking(workLedger, backlog.singles(), false);
        commit(singles);
        singles.leftOver().forEach(request -> infeasible.addAll(request.owners()));
    }

    private boolean fitOne(PendingDemand backlog, PendingDemand.PendingGang pending) {
        for (Gang gang : pending.choices()) {
            if (commitIfWhole(new BinPacking(
                    workLedger,
                    backlog.requests(pending.owner(), gang),
                    gang.strategy() == PlacementStrategy.STRICT_SPREAD))) {
                return true;
            }
        }
        return false;
    }

    private boolean commitIfWhole(BinPacking packing) {
        if (packing.fitsAll()) {
            commit(packing);
        }
        return packing.fitsAll();
    }

    private void commit(BinPacking packing) {
        packing.commit();
        Map<Tally, BitSet> credited = new HashMap<>();
        for (BinPacking.Step step : packing.steps()) {
            if (step.host() >= 0) {
                continue;
            }
            Tally tally = tally(cluster.types().get(step.type()), why(step));
            tally.hosts += cluster.types().get(step.type()).hostsPerLaunch();
            packing.forEachNew(
                    step.fill(),
                    credited.computeIfAbsent(tally, key -> new BitSet()),
                    request -> tally.workloads.addAll(request.owners()));
        }
    }

    private String why(BinPacking.Step step) {
        BinPacking.Fill next = step.runnerUp();
        if (next == null) {
            return "no other type can take this demand";
        }
        if (!next.sharesRequestWith(step.fill())) {
            return "it is the best type that matches this demand";
        }
        NodeType type = cluster.types().get(step.type());
        NodeType rival = cluster.types().get(next.type());
        String edge = step.fill().score.edgeOver(next.score);
        if (edge.isEmpty()) {
            return "it ties with " + rival.name()
                    + (hosts.priority(step.type()) > hosts.priority(next.type())
                            ? ", and has the higher priority"
                            : ", and was next in turn");
        }
        // Each node is scored on the demand that those before it left, so a loser can win later.
        return firstWinners
                        .computeIfAbsent(Set.of(type.name(), rival.name()), pair -> type.name())
                        .equals(rival.name())
                ? "it suits the demand that is left better than " + rival.name()
                : "it beats " + rival.name() + ": " + edge;
    }

    private Tally tally(NodeType type, String why) {
        return reasons.computeIfAbsent(new Reason(type.name(), why), key -> new Tally());
    }
}

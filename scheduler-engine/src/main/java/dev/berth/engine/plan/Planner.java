package dev.berth.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.berth.engine.autoscale.Autoscaler;
import dev.berth.engine.autoscale.LaunchableTypes;
import dev.berth.engine.autoscale.PendingDemand;
import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.compatibility.DemandByRelease;
import dev.berth.engine.compatibility.FeatureUses;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Labels;
import dev.berth.engine.placement.Fleet;
import dev.berth.engine.placement.ServePacker;
import dev.berth.engine.placement.TieBreaker;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scenario in, plan out. It is deterministic, and has no clock, file, socket or thread of its own. */
public final class Planner {
    /** Rounds that place nothing and want no fewer hosts, after which the autoscaler is taken to be launching in vain. */
    private static final int MOST_FRUITLESS_ROUNDS = 3;

    private final Scenario scenario;
    private final WhatIf options;
    private final TieBreaker chance;
    private final Fleet fleet;
    private final CorePlacers placers;
    private final Launcher launcher;
    /** What has been submitted and has not ended, but for queued tasks whose turn has not come. */
    private final List<WorkloadSubmission> active = new ArrayList<>();

    private final List<Workload> floors = new ArrayList<>();
    private boolean gaveUp;
    private final Map<String, WorkloadSubmission> submissions = new LinkedHashMap<>();
    private final List<AutoscalerRound> rounds = new ArrayList<>();

    private Planner(Scenario original, WhatIf options, int seed) {
        this.options = options;
        chance = new TieBreaker(seed);
        scenario = withoutExcess(
                original.without(node -> original.cluster().isSuspended() || options.removes(node, original.cluster())),
                options,
                rounds);
        fleet = fleetOf(scenario);
        placers = new CorePlacers(fleet, chance);
        launcher = new Launcher(original.cluster(), fleet);
    }

    public static Plan plan(Scenario scenario, WhatIf options) {
        return plan(scenario, options, TieBreaker.FIRST);
    }

    /** Plans with Ray's chance choices falling as {@code seed} has them. */
    public static Plan plan(Scenario scenario, WhatIf options, int seed) {
        return new Planner(DemandByRelease.of(scenario), options, seed).run();
    }

    /** One round of the autoscaler, with every unit pending that does not run already. */
    public static ScalingDecision autoscale(Scenario given, WhatIf options) {
        Scenario scenario =
                DemandByRelease.of(given).without(node -> given.cluster().isSuspended());
        Fleet fleet = fleetOf(scenario);
        ScalingDecision replicas = replicas(scenario.cluster(), options);
        new Launcher(scenario.cluster(), fleet).start(replicas.launch());
        PendingDemand backlog = new PendingDemand(scenario);
        for (Workload workload : scenario.workloads()) {
            if (FeatureUses.isRefused(scenario.rules(), workload)) {
                continue;
            }
            backlog.addRequestOf(workload);
            if (workload.runningOn().isEmpty() || workload.demand() instanceof Demand.Inside) {
                backlog.addWhole(workload.name(), workload.demand());
            } else {
                reportPending(
                        WorkloadSubmission.of(workload, fleet, group -> {
                            throw new IllegalStateException("Work inside a group was added whole.");
                        }),
                        backlog);
            }
        }
        boolean scales = options.scales(scenario.cluster());
        ScalingDecision decision = Autoscaler.decide(
                scenario.cluster(),
                fleet,
                backlog,
                scales ? options.provider() : LaunchableTypes.NOTHING,
                node -> fleet.node(node).idleSeconds());
        return (scales ? decision : new ScalingDecision(Map.of(), List.of(), List.of(), decision.infeasible()))
                .after(replicas);
    }

    private static ScalingDecision replicas(Cluster cluster, WhatIf options) {
        return ScalingDecision.ofReplicas(cluster.types().stream()
                .filter(type -> options.autoscale()
                        && !cluster.isSuspended()
                        && options.provider().canLaunch(type))
                .toList());
    }

    /** The scenario's running nodes, before any of its pending work is placed. */
    public static Fleet fleetOf(Scenario scenario) {
        return new Fleet(scenario.cluster().nodes(), wantedGpuTypes(scenario));
    }

    public static Set<String> wantedGpuTypes(Scenario scenario) {
        Set<String> wanted = new TreeSet<>();
        if (scenario.cluster().hasUnknownLabel(Labels.ACCELERATOR_TYPE)) {
            scenario.workloads()
                    .forEach(workload -> workload.demand()
                            .needs()
                            .forEach(choice -> choice.forEach(bundle ->
                                    wanted.addAll(bundle.resources().amounts().keySet()))));
            wanted.removeIf(name -> !name.startsWith(Resources.ACCELERATOR_PREFIX)
                    || name.startsWith(Resources.ACCELERATOR_PREFIX + Resources.TPU));
        }
        return wanted;
    }

    /** Nodes above a limit end whatever runs on them, so the work that they hold now is pending again. */
    private static Scenario withoutExcess(Scenario scenario, WhatIf options, List<AutoscalerRound> rounds) {
        Cluster cluster = scenario.cluster();
        if (!options.scales(cluster) || !cluster.mayExceedLimits()) {
            return scenario;
        }
        List<ScalingDecision.Termination> excess = Autoscaler.aboveLimits(cluster, fleetOf(scenario));
        if (excess.isEmpty()) {
            return scenario;
        }
        rounds.add(new AutoscalerRound(new ScalingDecision(Map.of(), List.of(), excess, Set.of()), Map.of()));
        Set<String> ids = excess.stream().map(ScalingDecision.Termination::node).collect(Collectors.toSet());
        Scenario evicted = scenario.without(node -> ids.contains(node.id()));
        Map<String, RayNode> kept =
                evicted.cluster().nodes().stream().collect(Collectors.toMap(RayNode::id, node -> node));
        // The nodes stay in the list, so that the plan can show them as terminated.
        List<RayNode> all = Lists.map(cluster.nodes(), node -> kept.getOrDefault(node.id(), node));
        return new Scenario(scenario.settings(), cluster.with(cluster.types(), all), evicted.workloads());
    }

    private Plan run() {
        rounds.forEach(round -> terminate(round.decision()));
        StatusReader outcomes = new StatusReader(scenario, placers);
        Set<String> metFloors = new HashSet<>();
        for (Workload workload : scenario.workloads()) {
            if (!(workload.demand() instanceof Demand.ClusterResourceConstraint)) {
                submissions.put(
                        workload.name(),
                        WorkloadSubmission.of(workload, fleet, name -> requireNonNull(submissions.get(name))));
            } else if (outcomes.meets(workload)) {
                metFloors.add(workload.name());
            }
        }
        List<List<Workload>> stages = ArrivalStages.of(scenario);
        for (int at = 0; at < stages.size(); at++) {
            submit(stages.get(at), at == 0, at == stages.size() - 1);
        }
        List<WorkloadOutcome> all = new ArrayList<>();
        for (Workload workload : scenario.workloads()) {
            options.checkCancelled();
            WorkloadSubmission submission = submissions.get(workload.name());
            all.add(
                    submission == null
                            ? outcomes.ofConstraint(workload, metFloors.contains(workload.name()))
                            : outcomes.of(submission));
        }
        return new Plan(scenario, options, fleet, all, rounds, gaveUp);
    }

    /** Work that lasts settles first. Queued tasks then take what is left: ahead of it, they would only delay it. */
    private void submit(List<Workload> stage, boolean first, boolean last) {
        if (!first) {
            ArrivalStages.endBefore(stage.get(0), active, fleet);
            floors.removeIf(floor ->
                    submissions.containsKey(floor.name()) && requireNonNull(submissions.get(floor.name())).ended);
            placePending();
        }
        List<List<Workload>> turns = ArrivalStages.turns(scenario, stage);
        List<WorkloadSubmission> queued = new ArrayList<>();
        for (int at = 0; at < turns.size(); at++) {
            int floorsBefore = floors.size();
            List<WorkloadSubmission> own = arrive(turns.get(at));
            own.stream().filter(WorkloadSubmission::passes).forEach(queued::add);
            if (first && at == 0) {
                startReplicas();
            }
            boolean closing = at == turns.size() - 1;
            if (at == 0 || closing || floors.size() > floorsBefore || pending() > 0) {
                settle(last && closing && queued.isEmpty());
            }
        }
        if (active.addAll(queued)) {
            placePending();
            settle(last);
        }
    }

    private List<WorkloadSubmission> arrive(List<Workload> submitted) {
        List<Workload> turn = Lists.filter(submitted, workload -> !FeatureUses.isRefused(scenario.rules(), workload));
        turn.forEach(workload -> DemandByRelease.request(scenario.rules(), workload)
                .ifPresent(request -> floors.add(workload.withDemand(request))));
        List<WorkloadSubmission> own = turn.stream()
                .flatMap(workload -> Stream.ofNullable(submissions.get(workload.name())))
                .toList();
        own.stream().filter(submission -> !submission.passes()).forEach(active::add);
        placeFirstTime(own);
        return own;
    }

    private void startReplicas() {
        ScalingDecision replicas = replicas(scenario.cluster(), options);
        if (replicas.hosts() > 0) {
            rounds.add(new AutoscalerRound(replicas, launcher.start(replicas.launch())));
            placePending();
        }
    }

    /** Lets the autoscaler act until it changes nothing more. Idle nodes end only once no more work is to come. */
    private void settle(boolean endsIdleNodes) {
        int fruitless = 0;
        int wantedBefore = Integer.MAX_VALUE;
        while (options.scales(scenario.cluster()) && fruitless < MOST_FRUITLESS_ROUNDS && scale(endsIdleNodes)) {
            int wanted = rounds.get(rounds.size() - 1).decision().hosts();
            fruitless = placePending() || wanted == 0 || (fruitless > 0 && wanted < wantedBefore) ? 0 : fruitless + 1;
            wantedBefore = wanted;
            if (rounds.size() > InputLimits.ROUNDS) {
                Workload waiting = active.stream()
                        .filter(each -> each.pending() > 0)
                        .map(each -> each.workload)
                        .findFirst()
                        .orElse(scenario.workloads().get(0));
                throw waiting.place()
                        .refuse("This takes more than " + InputLimits.ROUNDS
                                + " rounds of the autoscaler, the most that Berth follows.");
            }
        }
        gaveUp |= fruitless == MOST_FRUITLESS_ROUNDS;
    }

    /** True if anything found a place. */
    private boolean placePending() {
        long before = pending();
        active.stream().filter(submission -> !submission.passes()).forEach(submission -> place(submission, List.of()));
        List<WorkloadSubmission> queued =
                active.stream().filter(WorkloadSubmission::passes).toList();
        queued.forEach(submission -> submission.probe(placers));
        queued.forEach(submission -> place(submission, List.of()));
        return pending() < before;
    }

    private void placeFirstTime(List<WorkloadSubmission> stage) {
        List<Workload> deployments = active.stream()
                .map(each -> each.workload)
                .filter(workload -> workload.spec() instanceof ServeDeployment)
                .toList();
        boolean packs = !deployments.isEmpty() && scenario.packsServe();
        boolean packed = false;
        for (WorkloadSubmission submission : stage) {
            if (submission.passes()) {
                submission.probe(placers);
            } else if (!packs || !(submission.workload.spec() instanceof ServeDeployment)) {
                place(submission, List.of());
            } else if (!packed && submission.pending() > 0) {
                packed = true;
                pack(deployments);
            }
        }
    }

    private void pack(List<Workload> deployments) {
        ServePacker packer = new ServePacker(fleet, chance, deployments);
        Map<WorkloadSubmission, List<ServePacker.Target>> targets = new LinkedHashMap<>();
        for (Workload deployment : ServePacker.inPassOrder(deployments)) {
            options.checkCancelled();
            WorkloadSubmission submission = requireNonNull(submissions.get(deployment.name()));
            submission.packed = true;
            targets.put(submission, packer.targets(deployment, submission.pending()));
        }
        targets.forEach(this::place);
    }

    private void place(WorkloadSubmission submission, List<ServePacker.Target> targets) {
        if (submission.pending() > 0) {
            options.checkCancelled();
            submission.place(placers, targets);
        }
    }

    /** One round; true if the fleet changed. */
    private boolean scale(boolean endsIdleNodes) {
        options.checkCancelled();
        PendingDemand backlog = new PendingDemand(scenario);
        floors.forEach(floor -> backlog.addWhole(floor.name(), floor.demand()));
        active.forEach(submission -> reportPending(submission, backlog));
        BitSet occupied = occupiedIdleNodes();
        ScalingDecision decision = Autoscaler.decideWhileRunning(
                scenario.cluster(),
                fleet,
                Map.of(),
                backlog,
                options.provider(),
                node -> occupied.get(node) || !endsIdleNodes
                        ? 0
                        : fleet.node(node).idleSeconds());
        decision = decision.sparing(id -> occupied.get(fleet.number(id))
                || fleet.number(id) >= scenario.cluster().nodes().size());
        decision = withRoundsWhileBooting(decision, backlog);
        Map<String, Integer> started = launcher.start(decision.launch());
        terminate(decision);
        if (!decision.launch().isEmpty() || !decision.terminate().isEmpty()) {
            rounds.add(new AutoscalerRound(decision, started));
        }
        return !started.isEmpty() || !decision.terminate().isEmpty();
    }

    /**
     * Nodes take many rounds to boot. Meanwhile the autoscaler fits the same demand again, on booting and running nodes
     * together, and where that packs worse than the first time it launches more.
     */
    private ScalingDecision withRoundsWhileBooting(ScalingDecision first, PendingDemand backlog) {
        ScalingDecision all = first;
        Map<String, Integer> booting = Map.of();
        while (!backlog.isUniform() && !booting.equals(launcher.wholeReplicas(all.launch()))) {
            options.checkCancelled();
            booting = launcher.wholeReplicas(all.launch());
            ScalingDecision again = Autoscaler.decideWhileRunning(
                    scenario.cluster(), fleet, booting, backlog, options.provider(), node -> 0);
            all = all.andLaunches(again, launcher.wholeReplicas(again.launch()));
        }
        return all;
    }

    private static void reportPending(WorkloadSubmission submission, PendingDemand backlog) {
        if (submission.pending() > 0) {
            submission.report(backlog);
        }
    }

    /** The nodes that hold work, where that could save one from termination. */
    private BitSet occupiedIdleNodes() {
        BitSet occupied = new BitSet();
        if (scenario.cluster().maxWorkers() != null
                || scenario.cluster().nodes().stream().anyMatch(node -> node.idleSeconds() > 0)) {
            submissions
                    .values()
                    .forEach(submission -> submission.units().distinctNodes().forEach(occupied::set));
        }
        return occupied;
    }

    private void terminate(ScalingDecision decision) {
        decision.terminate().forEach(each -> fleet.remove(fleet.number(each.node())));
    }

    private long pending() {
        return active.stream().mapToLong(WorkloadSubmission::pending).sum();
    }
}

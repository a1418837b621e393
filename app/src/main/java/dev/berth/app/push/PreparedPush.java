package dev.berth.app.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.ClusterClients;
import dev.berth.app.live.ClusterReading;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.DryRunInputs;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.text.Location;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import dev.berth.service.live.Snapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A push worked out against one fresh reading of the cluster.
 *
 * @param usageMayBeStale a draft lacks room that may have come free in the last seconds
 * @param partial the result rests on something that the cluster did not show
 */
record PreparedPush(
        Snapshot snapshot, DryRun run, PlanAnalysis analysis, PushDraft draft, boolean usageMayBeStale, boolean partial) {
    static PreparedPush of(
            ClusterClients peers,
            List<SourceText> files,
            FileResolver resolver,
            Map<String, String> variables,
            String pushId) {
        Optional<ObjectNode> rayCluster = peers.rayCluster();
        ClusterReading reading = SnapshotReader.read(peers.dashboard(), rayCluster.orElse(null));
        Snapshot snapshot = reading.snapshot();
        DryRunInputs inputs = snapshot.with(files, resolver).withPrograms(null);
        PushDraft draft = new PushDraft();
        JobChangeDrafter jobs = new JobChangeDrafter(draft, peers.dashboard(), variables);
        WorkloadChangeDrafter workloads = new WorkloadChangeDrafter(draft, pushId, reading.serve(), jobs);
        List<Workload> drafted = Lists.filter(DryRun.read(inputs).scenario().workloads(), each -> !each.live());
        DryRun run = readAsPushed(inputs, drafted, workloads);
        PlanAnalysis analysis = run.analyse(WhatIf.NONE);

        if (inputs.declareNodeTypes()) {
            rayCluster.ifPresentOrElse(
                    live -> WorkerGroupChangeDrafter.add(draft, run.scenario().cluster(), live),
                    () -> draft.notes.add(
                            "The node types in your files are taken as true, and not pushed. Name the RayCluster to push its worker groups."));
        }
        Cluster.Scaling liveScaling = snapshot.running().scenario().cluster().scaling();
        ServeChangeDrafter serve = null;
        for (WorkloadOutcome outcome : analysis.plan().outcomes()) {
            Workload old = outcome.workload().replaces();
            if (outcome.workload().spec() instanceof ServeDeployment wanted
                    && old != null
                    && old.spec() instanceof ServeDeployment running) {
                serve = serve == null ? new ServeChangeDrafter(draft, peers, reading.serve(), rayCluster) : serve;
                serve.add(outcome, wanted, running, rayCluster.isPresent());
            } else if (!outcome.workload().live()) {
                workloads.add(analysis.plan(), outcome, liveScaling);
            }
        }
        jobs.refuseUnusedVariables();
        draft.objections.addAll(UnpushedServeChanges.ofConfigs(files, reading.serve()));
        draft.changes.sort(Comparator.comparing(
                item -> ChangeTarget.APPLY_ORDER.indexOf(item.change().target().getClass())));
        PushObjectionCollector objections = new PushObjectionCollector(draft, analysis);
        objections.addFindings(DryRun.read(snapshot.with(List.of(), resolver)).plan(WhatIf.NONE));
        PlanCost.of(analysis.plan())
                .ifPresent(cost -> draft.notes.add(
                        "The cluster's cost: " + PlanCost.format(cost.now()) + " → " + cost.phrase() + "."));
        draft.podLosses.forEach(objections::addWorkAtRisk);
        List<ClusterReading.Gap> blind =
                RelevantReadingGaps.of(reading, drafted, Lists.map(draft.changes, PushDraft.DraftedChange::change), analysis.plan());
        blind.forEach(gap -> draft.objections.add(gap.phrase + ". That could change the result of this push."));
        draft.refusals.addAll(PushDraft.readOnlyRefusal(peers.connection()));
        boolean mayLag = liveScaling != Cluster.Scaling.V2 && StaleUsageCheck.mayBlockNewWork(analysis.plan());
        return new PreparedPush(snapshot, run, analysis, draft, mayLag, !blind.isEmpty());
    }

    /** What is planned is what would be pushed, so the inputs are read again with each draft cut down to that. */
    private static DryRun readAsPushed(DryRunInputs inputs, List<Workload> drafted, WorkloadChangeDrafter workloads) {
        Map<Location, WorkloadSpec> pushed = new HashMap<>();
        for (Workload each : drafted) {
            workloads.asPushed(each).ifPresent(spec -> pushed.put(each.place().location(), spec));
        }
        Function<Workload, Optional<Workload>> cut =
                each -> Optional.ofNullable(pushed.get(each.place().location())).map(each::with);
        return DryRun.read(inputs, each -> each.live() ? Optional.of(each) : cut.apply(each));
    }

    Optional<PlacementPrediction> prediction(PushDraft.DraftedChange item) {
        return Optional.ofNullable(item.workload()).map(name -> new PlacementPrediction(run, analysis, name));
    }

    String predicted(PushDraft.DraftedChange item) {
        if (item.change().target() instanceof ChangeTarget.WorkerGroup group) {
            return Lists.first(draft.podLosses, loss -> loss.group().equals(group.name()))
                    .orElseThrow()
                    .predicted("stored");
        }
        return prediction(item).orElseThrow().description();
    }

    /** What the user agreed to. If a second reading gives anything else, the plan is stale. */
    List<Object> comparisonKey() {
        List<Object> items = Lists.map(
                draft.changes,
                item -> List.of(
                        item.change(), item.consequences(), prediction(item).map(PlacementPrediction::comparisonKey)));
        return List.of(
                snapshot.session(),
                Optional.ofNullable(snapshot.uid()),
                items,
                draft.objections.size(),
                draft.refusals);
    }
}

package dev.berth.app.push;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Peers;
import dev.berth.app.live.Reading;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Workload;
import dev.berth.port.Snapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A push worked out against one fresh reading of the cluster.
 *
 * @param mayLag a draft lacks room that may have come free in the last seconds
 * @param partial the result rests on something that the cluster did not show
 */
record Preparation(Snapshot snapshot, DryRun run, Analysis analysis, Draft draft, boolean mayLag, boolean partial) {
    static Preparation of(
            Peers peers, List<SourceText> files, FileResolver resolver, Map<String, String> variables, String pushId) {
        Optional<ObjectNode> rayCluster = peers.rayCluster();
        Reading reading = SnapshotReader.read(peers.dashboard(), rayCluster.orElse(null));
        Snapshot snapshot = reading.snapshot();
        Inputs inputs = snapshot.with(files, resolver).reading(null);
        Draft draft = new Draft();
        JobDrafts jobs = new JobDrafts(draft, peers.dashboard(), variables);
        WorkloadDrafts workloads = new WorkloadDrafts(draft, pushId, reading.serve(), jobs);
        List<Workload> drafted = Lists.filter(DryRun.read(inputs).scenario().workloads(), each -> !each.live());
        DryRun run = asPushed(inputs, drafted, workloads);
        Analysis analysis = run.analyse(WhatIf.NONE);

        if (inputs.declareNodeTypes()) {
            rayCluster.ifPresentOrElse(
                    live -> WorkerGroupDrafts.add(draft, run.scenario().cluster(), live),
                    () -> draft.notes.add(
                            "The node types in your files are taken as true, and not pushed. Name the RayCluster to push its worker groups."));
        }
        Cluster.Scaling liveScaling = snapshot.running().scenario().cluster().scaling();
        ServeDrafts serve = null;
        for (Outcome outcome : analysis.plan().outcomes()) {
            Workload old = outcome.workload().replaces();
            if (outcome.workload().spec() instanceof ServeDeployment wanted
                    && old != null
                    && old.spec() instanceof ServeDeployment running) {
                serve = serve == null ? new ServeDrafts(draft, peers, reading.serve(), rayCluster) : serve;
                serve.add(outcome, wanted, running, rayCluster.isPresent());
            } else if (!outcome.workload().live()) {
                workloads.add(analysis.plan(), outcome, liveScaling);
            }
        }
        jobs.refuseUnusedVariables();
        draft.objections.addAll(ServeRemainder.ofConfigs(files, reading.serve()));
        draft.items.sort(Comparator.comparing(
                item -> Target.ORDER.indexOf(item.change().target().getClass())));
        Objections objections = new Objections(draft, analysis);
        objections.addFindings(DryRun.read(snapshot.with(List.of(), resolver)).plan(WhatIf.NONE));
        Cost.of(analysis.plan())
                .ifPresent(cost -> draft.notes.add(
                        "The cluster's cost: " + Cost.format(cost.now()) + " → " + cost.phrase() + "."));
        draft.losses.forEach(objections::addWorkAtRisk);
        List<Reading.Gap> blind =
                BlindSpots.of(reading, drafted, Lists.map(draft.items, Draft.Item::change), analysis.plan());
        blind.forEach(gap -> draft.objections.add(gap.phrase + ". That could change the result of this push."));
        draft.refusals.addAll(Draft.readOnly(peers.connection()));
        boolean mayLag = liveScaling != Cluster.Scaling.V2 && UsageLag.mayHoldBackADraft(analysis.plan());
        return new Preparation(snapshot, run, analysis, draft, mayLag, !blind.isEmpty());
    }

    /** What is planned is what would be pushed, so the inputs are read again with each draft cut down to that. */
    private static DryRun asPushed(Inputs inputs, List<Workload> drafted, WorkloadDrafts workloads) {
        Map<Location, Spec> pushed = new HashMap<>();
        for (Workload each : drafted) {
            workloads.asPushed(each).ifPresent(spec -> pushed.put(each.place().location(), spec));
        }
        Function<Workload, Optional<Workload>> cut =
                each -> Optional.ofNullable(pushed.get(each.place().location())).map(each::with);
        return DryRun.read(inputs, each -> each.live() ? Optional.of(each) : cut.apply(each));
    }

    Optional<Prediction> prediction(Draft.Item item) {
        return Optional.ofNullable(item.workload()).map(name -> new Prediction(run, analysis, name));
    }

    String predicted(Draft.Item item) {
        if (item.change().target() instanceof Target.WorkerGroup group) {
            return Lists.first(draft.losses, loss -> loss.group().equals(group.name()))
                    .orElseThrow()
                    .predicted("stored");
        }
        return prediction(item).orElseThrow().words();
    }

    /** What the user agreed to. If a second reading gives anything else, the plan is stale. */
    List<Object> essence() {
        List<Object> items = Lists.map(
                draft.items,
                item -> List.of(
                        item.change(), item.consequences(), prediction(item).map(Prediction::essence)));
        return List.of(
                snapshot.session(),
                Optional.ofNullable(snapshot.uid()),
                items,
                draft.objections.size(),
                draft.refusals);
    }
}

package dev.berth.app.push;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.app.live.Kubernetes;
import dev.berth.app.live.Peers;
import dev.berth.app.live.Reading;
import dev.berth.app.live.SnapshotReader;
import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Rule;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.Location;
import dev.berth.engine.source.SourceText;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Workload;
import dev.berth.port.Snapshot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A push worked out against one fresh reading of the cluster.
 *
 * @param mayLag a draft lacks room that may have come free in the last seconds
 * @param partial the result rests on something that the cluster did not show
 */
record Preparation(Snapshot snapshot, Analysis analysis, Draft draft, boolean mayLag, boolean partial) {
    static Preparation of(Peers peers, List<SourceText> files, FileResolver resolver, String pushId) {
        Optional<ObjectNode> rayCluster = peers.rayCluster();
        Reading reading = SnapshotReader.read(
                peers.dashboard(), rayCluster.map(Kubernetes::asInput).orElse(null));
        Snapshot snapshot = reading.snapshot();
        Inputs inputs = snapshot.with(files, resolver);
        Draft draft = new Draft();
        WorkloadDrafts workloads = new WorkloadDrafts(draft, pushId, reading.serve());
        // What is planned is what would be pushed, so the inputs are read again with each draft cut down to that.
        Map<Location, Spec> pushed = new HashMap<>();
        List<Workload> drafted = DryRun.read(inputs).scenario().workloads().stream()
                .filter(workload -> !workload.live())
                .toList();
        drafted.forEach(workload -> workloads
                .asPushed(workload)
                .ifPresent(spec -> pushed.put(workload.place().location(), spec)));
        DryRun run = DryRun.read(
                inputs,
                workload -> workload.live()
                        ? Optional.of(workload)
                        : Optional.ofNullable(pushed.get(workload.place().location()))
                                .map(workload::with));
        Scenario scenario = run.scenario();
        Analysis analysis = run.analyse(WhatIf.NONE);

        if (inputs.declareNodeTypes()) {
            rayCluster.ifPresentOrElse(
                    live -> WorkerGroupDrafts.add(draft, scenario.cluster(), live),
                    () -> draft.notes.add(
                            "The node types in your files are taken as true, and not pushed. Name the RayCluster to push its worker groups."));
        }
        DryRun today = DryRun.read(snapshot.with(List.of(), resolver));
        Cluster.Scaling liveScaling = DryRun.read(new Inputs(List.of(snapshot.running()), resolver))
                .scenario()
                .cluster()
                .scaling();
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
        draft.items.sort(Comparator.comparing(item -> item.change().kind()));
        object(draft, analysis, today);
        draft.losses.forEach(loss -> nameWorkAtRisk(draft, analysis.plan(), loss));
        List<Reading.Gap> blind = BlindSpots.of(reading, drafted, draft, analysis.plan());
        blind.forEach(gap -> draft.objections.add(gap.phrase + ". That could change the result of this push."));
        if (peers.connection().readOnly()) {
            draft.refusals.add("The connection " + code(peers.connection().name()) + " is read-only.");
        }
        return new Preparation(
                snapshot,
                analysis,
                draft,
                liveScaling != Cluster.Scaling.V2 && UsageLag.mayHoldBackADraft(analysis.plan()),
                !blind.isEmpty());
    }

    /** Errors of the drafts, and those that they bring on running work. Somebody else's work that hangs already is no objection. */
    private static void object(Draft draft, Analysis analysis, DryRun today) {
        Plan before = today.plan(WhatIf.NONE);
        for (Finding finding : analysis.findings()) {
            Optional<Outcome> owner = analysis.plan().outcome(finding.workload());
            boolean hangsAlready = owner.filter(outcome -> outcome.workload().live())
                    .flatMap(outcome -> before.outcome(outcome.name()))
                    .filter(outcome -> !outcome.status().runs())
                    .isPresent();
            boolean ownWork =
                    owner.filter(outcome -> !outcome.workload().live()).isPresent();
            String text = finding.rule().id() + ": " + finding.message();
            if (finding.isError()
                    && finding.rule() != Rule.NOT_IN_RAY
                    && !hangsAlready
                    && (ownWork || owner.isEmpty() || !owner.get().status().runs())) {
                draft.objections.add(text);
            } else if (ownWork || owner.isEmpty()) {
                draft.notes.add(text);
            }
        }
        analysis.plan().outcomes().stream()
                .filter(outcome -> !outcome.workload().live()
                        && !outcome.status().runs()
                        && analysis.findingsOf(outcome.name()).stream()
                                .noneMatch(finding -> finding.isError() && finding.rule() != Rule.NOT_IN_RAY))
                .forEach(outcome -> draft.objections.add(code(outcome.name()) + " will not run."));

        analysis.plan()
                .terminations()
                .forEach(ended -> draft.notes.add("The node " + ended.node() + " will end: " + ended.why() + "."));
    }

    /** Running work comes and goes, so it is a note, which does not make a plan stale. */
    private static void nameWorkAtRisk(Draft draft, Plan plan, PodLoss loss) {
        Map<Boolean, List<String>> byLive = plan.outcomes().stream()
                .filter(outcome -> loss.all()
                        || outcome.units()
                                .distinctNodes()
                                .anyMatch(node -> !plan.isLaunched(node)
                                        && loss.threatens(plan.fleet().node(node))))
                .collect(Collectors.partitioningBy(
                        outcome -> outcome.workload().live(), Collectors.mapping(Outcome::name, Collectors.toList())));
        byLive.forEach((live, names) -> {
            if (!names.isEmpty()) {
                (live ? draft.notes : draft.objections)
                        .add("The pods that go with the change to " + code(loss.group()) + " may take "
                                + codes(names, 8) + " with them."
                                + (live ? "" : " Push the worker group first, and the work afterwards."));
            }
        });
    }

    Optional<Prediction> prediction(Draft.Item item) {
        return Optional.ofNullable(item.workload()).map(name -> new Prediction(analysis, name));
    }

    String predicted(Draft.Item item) {
        return prediction(item)
                .map(Prediction::words)
                .orElseGet(() -> draft.losses.stream()
                        .filter(loss -> loss.group().equals(item.change().name()))
                        .findFirst()
                        .orElseThrow()
                        .predicted("stored"));
    }

    /** What the user agreed to. If a second reading gives anything else, the plan is stale. */
    List<Object> essence() {
        return List.of(
                snapshot.session(),
                draft.items.stream()
                        .map(item -> List.of(
                                item.change(),
                                item.consequences(),
                                prediction(item).map(Prediction::essence)))
                        .toList(),
                draft.objections.size(),
                draft.refusals);
    }
}

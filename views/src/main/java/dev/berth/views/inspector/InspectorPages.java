package dev.berth.views.inspector;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.LiveState;
import dev.berth.engine.explain.PlanAnalysis;
import dev.berth.engine.explain.WorkloadExplanation;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.WorkloadOutcome;
import dev.berth.engine.wording.Words;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Workload;
import dev.berth.views.inspector.InspectorBlock.Pair;
import dev.berth.views.state.planning.NodeSummary;
import dev.berth.views.state.planning.Problem;
import dev.berth.views.state.planning.ShownPlan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the inspector says of the cluster, a node, a slice or a workload. It asks the plan's fleet, so it runs on the planner's thread. */
final class InspectorPages {
    private static final int LONGEST_BESIDE = 24;
    private static final int MOST_LISTED = 12;
    private static final int MOST_GRID_ROWS = 8;

    private InspectorPages() {}

    static List<InspectorBlock> of(
            ShownPlan result,
            @Nullable String workload,
            @Nullable String node,
            @Nullable String slice,
            @Nullable Finding finding) {
        return result.plan()
                .outcome(workload)
                .map(outcome -> workload(result, outcome))
                .or(() -> Lists.first(
                                result.cardsWithTakenAway(),
                                card -> card.node().id().equals(node))
                        .map(card -> node(result, card)))
                .or(() -> Lists.first(result.slices(), each -> each.name().equals(slice))
                        .map(found -> slice(result, found)))
                .orElseGet(() -> overview(result, finding));
    }

    private static List<InspectorBlock> overview(ShownPlan result, @Nullable Finding picked) {
        PlanAnalysis analysis = result.analysis();
        List<InspectorBlock> page = new ArrayList<>(List.of(new InspectorBlock.Title(
                headline(result), (result.liveNow() == null ? "" : "With your edits: ") + analysis.summary())));
        result.hiddenLiveErrors().stream().findFirst().ifPresent(error -> {
            page.add(new InspectorBlock.Heading("On the cluster now"));
            page.add(new InspectorBlock.Card(new Problem(error, error.summaryWithWorkload())));
            page.add(new InspectorBlock.Heading("With your edits"));
        });
        analysis.findings().stream()
                .filter(finding -> picked != null && finding.identity().equals(picked.identity()))
                .findFirst()
                .or(() -> analysis.findings().stream().findFirst())
                .ifPresent(finding ->
                        page.add(new InspectorBlock.Card(new Problem(finding, finding.summaryWithWorkload()))));

        List<Pair> hosts = new ArrayList<>();
        result.plan().launch().forEach((type, count) -> hosts.add(new Pair(type, Words.count(count, "host"))));
        section(page, "Launches", hosts);
        List<Pair> slices = Lists.map(result.sliceCounts(), each -> new Pair(each.shape(), each.describe()));
        section(page, "TPU slices after this plan", slices);
        analysis.limitsOfCheck().forEach(line -> page.add(new InspectorBlock.Words(line)));
        page.add(new InspectorBlock.Words(
                result.plan().outcomes().isEmpty()
                        ? "Add a workload in the Builder, or open a file of them, to see where it would run."
                        : "Pick a workload or a node, anywhere, to see it here."));
        return page;
    }

    private static String headline(ShownPlan result) {
        PlanAnalysis analysis = result.analysis();
        LiveState live = result.liveNow();
        if (live != null && !live.isHealthy()) {
            return "Live: " + live.summary();
        }
        if (analysis.fails()) {
            return "Something needs a look";
        }
        if (!analysis.missing().isEmpty()) {
            return "Some work is not judged";
        }
        return analysis.plan().outcomes().isEmpty() ? "No workloads yet" : "Everything runs";
    }

    private static List<InspectorBlock> workload(ShownPlan result, WorkloadOutcome outcome) {
        Plan plan = result.plan();
        String detail =
                outcome.workload().spec().kind() + " · " + outcome.status().phrase() + " " + outcome.tally();
        List<InspectorBlock> page = new ArrayList<>();
        page.add(new InspectorBlock.Title(
                outcome.name(), detail, result.standing(outcome), outcome.status(), result.alarm(outcome)));
        List<FindingSummary.Fact> tenure =
                tenure(outcome.workload(), plan.scenario().cluster());
        if (!tenure.isEmpty()) {
            page.add(new InspectorBlock.Facts(tenure));
        }
        result.liveBehind(outcome).ifPresent(live -> {
            page.add(new InspectorBlock.Heading("On the cluster now: " + LiveState.describe(live)));
            Lists.filter(result.hiddenLiveErrors(), error -> live.name().equals(error.workload()))
                    .forEach(error -> page.add(new InspectorBlock.Card(new Problem(error))));
            page.add(new InspectorBlock.Heading(
                    "With your edits: " + outcome.status().phrase()));
        });
        List<Finding> findings = result.analysis().findingsOf(outcome.name());
        String missing = result.analysis().missing().get(outcome.name());
        if (missing != null
                && findings.stream().noneMatch(finding -> finding.message().equals(missing))) {
            page.add(new InspectorBlock.Words(missing));
        }
        findings.forEach(finding -> page.add(new InspectorBlock.Card(new Problem(finding))));
        if (missing == null) {
            result.analysis()
                    .doubtsOf(outcome.name())
                    .forEach(doubt -> page.add(new InspectorBlock.Words("Not certain: " + doubt + ".")));
        }
        WorkloadExplanation explanation = WorkloadExplanation.of(result.analysis(), outcome);
        if (explanation.headroom() != null && outcome.status().runs()) {
            page.add(new InspectorBlock.Words(
                    "There is " + explanation.headroom().describe() + "."));
        }
        Optional.ofNullable(result.analysis().maximums().get(outcome.name()))
                .ifPresent(maximum -> page.add(new InspectorBlock.Words("Autoscaling: " + maximum.describe() + ".")));
        Set<String> keys = outcome.workload()
                .demand()
                .allNeeds()
                .flatMap(need -> need.selector().clauses().stream())
                .map(Clause::key)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        keys.addAll(List.of(Labels.SLICE_NAME, Labels.ACCELERATOR_TYPE, Labels.MARKET_TYPE, Labels.ZONE));
        List<Pair> landings = new ArrayList<>();
        plan.unitsByNode(outcome).forEach((id, units) -> {
            RayNode node = result.card(id).orElseThrow().node();
            String labels = keys.stream()
                    .filter(node.labels()::containsKey)
                    .map(key -> key.replace("ray.io/", "") + "=" + node.labels().get(key))
                    .collect(joining("  "));
            landings.add(new Pair(node.shortName(), "×" + units, labels, id, null));
        });
        section(page, missing == null ? "Where it lands" : "Where Berth's guess lands", landings);
        explanation.reasons().forEach(reason -> page.add(new InspectorBlock.Words(reason)));
        for (WorkloadExplanation.Need need : explanation.needs()) {
            page.add(new InspectorBlock.Heading((need.fallback() == 0 ? "Needs " : "Fallback " + need.fallback() + ": ")
                    + need.bundle().resources()));
            if (!need.match().steps().isEmpty()) {
                page.add(new InspectorBlock.Clauses(need.match().steps()));
            }
            List<WorkloadExplanation.Row> rows =
                    need.rows().stream().limit(MOST_GRID_ROWS).toList();
            page.add(new InspectorBlock.Grid(
                    need.checks(), rows, need.rowsLeftOut() + need.rows().size() - rows.size()));
        }
        return page;
    }

    /** Whose live work is; for a draft, whose the work is that it replaces. */
    private static List<FindingSummary.Fact> tenure(Workload workload, Cluster cluster) {
        Workload old = workload.replaces();
        LiveWorkloadMetadata tenure = (old == null ? workload : old).liveMetadata();
        return FindingSummary.of("")
                .fact("Replaces", old == null ? "" : "live " + code(old.name()))
                .fact("Job", tenure.job() == null ? "" : code(tenure.job()))
                .fact("Submitter", requireNonNullElse(tenure.submitter(), ""))
                .fact(
                        "Entrypoint",
                        tenure.entrypoint() == null
                                ? ""
                                : code(tenure.entrypoint().replace('`', '\'')))
                .facts(
                        "Age",
                        Stream.concat(
                                        tenure.held(cluster).map(time -> "runs " + Words.duration(time)).stream(),
                                        tenure.waited(cluster).map(time -> "waits " + Words.duration(time)).stream())
                                .toList())
                .evidence();
    }

    private static List<InspectorBlock> node(ShownPlan result, NodeSummary card) {
        RayNode node = card.node();
        Optional<NodeType> type = result.cluster().type(node.type());
        List<InspectorBlock> page = new ArrayList<>(List.of(new InspectorBlock.Title(
                node.shortName(),
                (node.head() ? "head" : requireNonNullElse(node.type(), "node")) + " · " + card.state().phrase)));
        result.plan().terminations().stream()
                .filter(ended -> ended.node().equals(node.id()))
                .forEach(ended -> page.add(new InspectorBlock.Words("It ends: " + ended.why() + ".")));
        result.plan().rounds().stream()
                .flatMap(round -> round.decision().reasons().stream())
                .filter(launch -> card.state() == NodeSummary.State.LAUNCHED
                        && launch.type().equals(node.type()))
                .limit(1)
                .forEach(launch -> page.add(new InspectorBlock.Words(code(launch.type()) + " launches"
                        + (launch.workloads().isEmpty() ? "" : " for " + codes(launch.workloads(), 3)) + ": "
                        + launch.why() + ".")));
        section(page, "Occupants", Lists.map(card.tenants(), tenant -> {
            String name = tenant.outcome().name();
            return new Pair(name, "×" + tenant.units(), tenant.held().toString(), null, name);
        }));
        List<Pair> used = Lists.map(node.resources().amounts().keySet(), name -> new Pair(name, card.usage(name)));
        section(page, "Resources used", Lists.filter(used, pair -> !pair.value().isEmpty()));
        page.add(new InspectorBlock.Heading("Labels"));
        page.add(new InspectorBlock.Pairs(Lists.map(node.labels().entrySet(), label -> {
            String note = type.map(known ->
                            known.labels().containsKey(label.getKey()) ? "declared" : "not known to the autoscaler")
                    .orElse("");
            // A long value, such as Ray's id of a node, would leave its key no room.
            if (label.getValue().length() > LONGEST_BESIDE) {
                return new Pair(label.getKey(), "", label.getValue() + (note.isEmpty() ? "" : ", " + note), null, null);
            }
            return new Pair(label.getKey(), label.getValue(), note, null, null);
        })));
        if (!node.unknown().isEmpty()) {
            page.add(new InspectorBlock.Words("Unknown: " + codes(node.unknown().fields(), 6) + "."));
        }
        return page;
    }

    private static List<InspectorBlock> slice(ShownPlan result, TpuSlice slice) {
        List<InspectorBlock> page = new ArrayList<>(List.of(new InspectorBlock.Title(
                slice.name(),
                slice.shapeName() + " · " + slice.hosts().size() + " of " + Words.count(slice.hostsNeeded(), "host"))));
        result.analysis().findings().stream()
                .filter(finding -> finding.rule() == RuleId.BROKEN_SLICE
                        && finding.subject().equals(slice.name()))
                .forEach(finding -> page.add(new InspectorBlock.Card(new Problem(finding))));
        section(page, "Hosts", Lists.map(slice.hosts(), host -> {
            NodeSummary card = result.card(host.id()).orElseThrow();
            return new Pair(
                    card.node().shortName(), card.usage(Resources.TPU) + " TPU", card.holders(), host.id(), null);
        }));
        return page;
    }

    private static void section(List<InspectorBlock> page, String heading, List<Pair> pairs) {
        if (!pairs.isEmpty()) {
            page.add(new InspectorBlock.Heading(heading));
            List<Pair> listed = new ArrayList<>(pairs.subList(0, Math.min(pairs.size(), MOST_LISTED)));
            if (pairs.size() > MOST_LISTED) {
                listed.add(new Pair("and " + (pairs.size() - MOST_LISTED) + " more", ""));
            }
            page.add(new InspectorBlock.Pairs(listed));
        }
    }
}

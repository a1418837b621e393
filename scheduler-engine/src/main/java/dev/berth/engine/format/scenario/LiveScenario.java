package dev.berth.engine.format.scenario;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.format.document.DocumentParser;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.document.FileResolver;
import dev.berth.engine.format.document.YamlWriter;
import dev.berth.engine.format.kind.ProgramReader;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Labels;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.release.RayRelease;
import dev.berth.engine.text.SourceText;
import dev.berth.engine.workload.Bundle;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.LiveWorkloadMetadata;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import dev.berth.engine.workload.WorkloadSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A live cluster's nodes and work. Its reader fills it in; plans take the records, and only people see the text. */
public final class LiveScenario {
    private record Printout(SourceText text, DocumentValue root) {}

    private final String name;
    private final List<RayNode> nodes = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();
    private Cluster cluster = Cluster.EMPTY;
    private @Nullable Printout printout;

    public LiveScenario(String name) {
        this.name = name;
    }

    /** A cluster as it was recorded, which {@code text} holds as one scenario. */
    public static LiveScenario read(SourceText text) {
        DocumentValue root = DocumentParser.parse(text).get(0);
        ScenarioBuilder builder = new ScenarioBuilder(
                FileResolver.NONE, RayReleaseDetector.of(null, List.of(root)), ProgramReader.UNREAD);
        builder.scenario(root);
        LiveScenario live = new LiveScenario(text.name());
        live.cluster = builder.cluster.merged();
        live.workloads.addAll(builder.workloads);
        live.printout = new Printout(text, root);
        return live;
    }

    public void addNode(
            String id,
            @Nullable String host,
            boolean head,
            Resources all,
            Resources free,
            Map<String, String> labels,
            Set<String> unknown) {
        int at = nodes.size();
        Origin origin = origin(root -> root.itemsAt("cluster", "nodes").get(at));
        nodes.add(new RayNode(id, host, null, head, all, free, labels, 0, new UnknownFields(unknown), origin));
    }

    /** A selector of the workload that is added next. */
    public Selector selector(Map<String, ?> clauses) {
        int at = workloads.size();
        List<Clause> all = new ArrayList<>();
        clauses.forEach((key, value) -> {
            String text = String.valueOf(value);
            all.add(new Clause(
                    key, text, origin(root -> find(item(root, at), key, text).orElse(item(root, at)))));
        });
        return new Selector(all);
    }

    /** False, with nothing added, for work that a scenario cannot hold: a saved snapshot must open again. */
    public boolean addWork(
            String title,
            WorkloadSpec spec,
            List<@Nullable String> runningOn,
            LiveWorkloadMetadata tenure,
            Set<String> unknown) {
        int at = workloads.size();
        Origin origin = origin(
                root -> item(root, at).spelled(WorkloadKinds.named(spec.kind()).paths()));
        UnknownFields unseen = new UnknownFields(unknown);
        Workload work = new Workload(
                title, spec, spec.expand(), runningOn, true, null, null, Set.of(), unseen, List.of(), tenure, origin);
        return isWritable(work) && workloads.add(work);
    }

    private static boolean isWritable(Workload work) {
        List<Bundle> bundles =
                work.demand() instanceof Demand.Gangs gangs ? gangs.primary().bundles() : List.of();
        return work.runningOn().size() <= InputLimits.UNITS
                && bundles.size() <= InputLimits.BUNDLES
                && bundles.stream().noneMatch(bundle -> bundle.resources().isEmpty())
                && work.clauses().stream()
                        .allMatch(clause -> Labels.keyProblem(clause.key()).isEmpty()
                                && Labels.selectorProblem(clause.text()).isEmpty());
    }

    /** The reader's last step, once it knows what it could not see. */
    public void finish(
            String rayVersion,
            Cluster.Scaling scaling,
            Set<String> unknown,
            List<String> stuckLaunches,
            Instant taken) {
        Origin origin = origin(root -> root.require("cluster"));
        Cluster.Written written = new Cluster.Written(origin, origin, null, List.of());
        UnknownFields unseen = new UnknownFields(unknown);
        cluster = new Cluster(rayVersion, scaling, null, null, List.of(), nodes, unseen, stuckLaunches, taken, written);
    }

    /** The cluster once this work has ended, and has freed what it holds. */
    public LiveScenario after(Predicate<Workload> ended) {
        Map<String, RayNode> freed = new LinkedHashMap<>();
        cluster.nodes().forEach(node -> freed.put(node.id(), node));
        LiveScenario rest = new LiveScenario(name);
        for (Workload work : workloads) {
            if (!ended.test(work)) {
                rest.workloads.add(work);
                continue;
            }
            for (int unit = 0; unit < work.runningOn().size(); unit++) {
                Resources share = work.demand().held(unit, 0);
                freed.computeIfPresent(work.runningOn().get(unit), (id, node) -> node.releasing(share));
            }
        }
        rest.cluster = cluster.with(cluster.types(), List.copyOf(freed.values()));
        return rest;
    }

    /** The cluster as it runs, with no manifest and no draft. */
    public Scenario scenario() {
        return new Scenario(new Scenario.Settings(RayRelease.RECORDED, false, false), cluster, workloads);
    }

    /** The scenario as a file, which is where findings on live work point. The first call prints it. */
    public SourceText text() {
        return printout().text;
    }

    /** A text without the time of its reading, so that two of a cluster that has not changed are equal. */
    public static String timeless(String text) {
        return text.replaceFirst("(?m)^  taken: .*$", "");
    }

    private synchronized Printout printout() {
        if (printout == null) {
            SourceText text = new SourceText(name, YamlWriter.document(ScenarioWriter.toMap(scenario())));
            printout = new Printout(text, DocumentParser.parse(text).get(0));
        }
        return printout;
    }

    private Origin origin(UnaryOperator<DocumentValue> fromRoot) {
        return new LiveOrigin(name, () -> fromRoot.apply(printout().root));
    }

    private static DocumentValue item(DocumentValue root, int workload) {
        return root.itemsAt("workloads").get(workload);
    }

    private static Optional<DocumentValue> find(DocumentValue at, String key, String text) {
        if (at.isScalar()) {
            return Optional.of(at)
                    .filter(entry -> entry.key().equals(key) && entry.text().equals(text));
        }
        List<DocumentValue> inner = at.isList() ? at.items() : at.entries();
        return inner.stream().flatMap(each -> find(each, key, text).stream()).findFirst();
    }
}

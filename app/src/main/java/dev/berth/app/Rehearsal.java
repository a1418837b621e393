package dev.berth.app;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.Inputs;
import dev.berth.engine.explain.Analysis;
import dev.berth.engine.format.tree.FileResolver;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.source.SourceText;
import java.util.List;
import java.util.Set;

/**
 * Plans a tiny scenario on a spare core while a command reads its arguments and files. Loading the planner's classes and
 * linking its lambdas is a good part of a short run, and is then done by the time the real plan needs them.
 */
final class Rehearsal {
    private static final Set<String> PLANNING = Set.of("plan", "fix");
    private static final String SCENARIO = """
            {"cluster": {
               "node_types": {"t": {"resources": {"CPU": 2, "GPU": 1}, "labels": {"k": "v"}, "max_workers": 4}},
               "nodes": [{"id": "n", "type": "t"}]},
             "workloads": [
               {"name": "g", "kind": "placement_group", "bundles": [{"GPU": 1}, {"GPU": 1}]},
               {"name": "a", "kind": "actor", "count": 5, "num_cpus": 1, "label_selector": {"k": "v"}}]}
            """;

    private Rehearsal() {}

    static void before(String... arguments) {
        if (arguments.length > 0
                && PLANNING.contains(arguments[0])
                && Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(Rehearsal::plan, "rehearsal");
            thread.setDaemon(true);
            thread.start();
        }
    }

    static Analysis plan() {
        return DryRun.read(new Inputs(List.of(new SourceText("rehearsal", SCENARIO)), FileResolver.NONE))
                .analyse(WhatIf.NONE);
    }
}

package dev.berth.app.cli;

import dev.berth.engine.format.kind.LabelReader;
import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.workload.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import picocli.CommandLine.Option;

/** The switches of a plan. */
final class WhatIfOptions {
    @Option(names = "--no-autoscale", description = "Keep to the running nodes.")
    private boolean noAutoscale;

    @Option(
            names = "--without",
            paramLabel = "SELECTOR",
            description = "Take matching nodes away, and place their work again.")
    private List<String> without = new ArrayList<>();

    @Option(
            names = "--unavailable",
            paramLabel = "TYPE",
            description = "Stop a node type from launching, as in a stock-out.")
    private List<String> unavailable = new ArrayList<>();

    @Option(
            names = "--outage",
            paramLabel = "SELECTOR",
            description = "Take matching nodes away, and stop matching types from launching.")
    private List<String> outages = new ArrayList<>();

    WhatIf options(Scenario scenario, Terminal terminal) {
        WhatIf all = withoutOutages(scenario, terminal);
        for (String typed : outages) {
            Selector lost = LabelReader.selector(typed);
            if (WhatIf.NONE.outage(lost, scenario.cluster()).unavailable().isEmpty()
                    && scenario.cluster().nodes().stream().noneMatch(node -> lost.matches(node.labels()))) {
                terminal.message("berth: --outage " + lost + " matches no node or type.");
            }
            all = all.outage(lost, scenario.cluster());
        }
        return all;
    }

    private WhatIf withoutOutages(Scenario scenario, Terminal terminal) {

        List<Selector> selectors = without.stream().map(LabelReader::selector).toList();
        selectors.stream()
                .filter(selector ->
                        scenario.cluster().nodes().stream().noneMatch(node -> selector.matches(node.labels())))
                .forEach(selector -> terminal.message("berth: --without " + selector + " matches no running node."));
        return WhatIf.NONE
                .helpedBy(ForkJoinPool.commonPool())
                .autoscaling(!noAutoscale)
                .withoutNodes(selectors.stream())
                .outOfStock(unavailable.stream())
                .checkedAgainst(scenario.cluster(), "--unavailable");
    }
}

package dev.berth.engine.explain.intent;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.workload.TaskOrActor;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Node affinity and node label strategies, which selectors replace. */
final class DeprecatedStrategy {
    private DeprecatedStrategy() {}

    static Optional<Finding> find(Workload workload) {
        if (!(workload.spec() instanceof TaskOrActor remote) || remote.oldStrategy() == null) {
            return Optional.empty();
        }
        List<Selector> selectors = remote.selectors();
        Map<String, Object> modern =
                new LinkedHashMap<>(Map.of("label_selector", selectors.get(0).toMap()));
        List<String> written = new ArrayList<>(List.of("label_selector: " + inline(selectors.get(0))));
        List<Selector> fallbacks = selectors.subList(1, selectors.size());
        if (!fallbacks.isEmpty()) {
            modern.put("fallback_strategy", Lists.map(fallbacks, each -> Map.of("label_selector", each.toMap())));
            written.add("fallback_strategy: " + Lists.map(fallbacks, each -> "{label_selector: " + inline(each) + "}"));
        }
        String message =
                code(workload.name()) + " uses " + code(remote.oldStrategy().name())
                        + ", which is deprecated. The equivalent is " + codes(written, 2) + ".";
        return Optional.of(RuleId.DEPRECATED_STRATEGY
                .warning(workload.origin().place(Field.SCHEDULING_STRATEGY), message)
                .summarisedAs(FindingSummary.of("Its scheduling strategy is deprecated")
                        .fact("Uses", code(remote.oldStrategy().name()))
                        .codes("Equivalent", written))
                .curedBy(
                        "Use a label selector",
                        new SourceChange.Rewrite(workload.origin(), List.of(Field.SCHEDULING_STRATEGY), modern)));
    }

    private static String inline(Selector selector) {
        return selector.toMap().toString().replace("=", ": ");
    }
}

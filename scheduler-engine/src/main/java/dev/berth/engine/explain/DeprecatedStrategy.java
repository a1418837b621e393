package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;
import static dev.berth.engine.source.Words.codes;

import dev.berth.engine.format.Fields;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Edits;
import dev.berth.engine.source.YamlText;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Node affinity and node label strategies, which selectors replace. */
final class DeprecatedStrategy {
    private DeprecatedStrategy() {}

    static Optional<Finding> find(Workload workload) {
        if (!(workload.spec() instanceof Remote remote) || remote.oldStrategy() == null) {
            return Optional.empty();
        }
        List<Selector> selectors = remote.selectors();
        Map<String, Object> modern = new Fields()
                .put("label_selector", selectors.get(0).toMap())
                .putSome(
                        "fallback_strategy",
                        selectors.stream()
                                .skip(1)
                                .map(each -> Map.of("label_selector", each.toMap()))
                                .toList())
                .map();
        List<String> written = modern.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + YamlText.inline(entry.getValue(), false))
                .toList();
        return Optional.of(Rule.DEPRECATED_STRATEGY
                .warning(
                        workload.origin().nearest("scheduling_strategy"),
                        code(workload.name()) + " uses "
                                + code(remote.oldStrategy().name()) + ", which is deprecated. The equivalent is "
                                + codes(written, 2) + ".")
                .curedBy(new Remedy(
                        "Use a label selector",
                        () -> Edits.replaceEntries(workload.origin(), List.of("scheduling_strategy"), modern))));
    }
}

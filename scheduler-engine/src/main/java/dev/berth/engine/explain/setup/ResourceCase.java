package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.origin.Field;
import dev.berth.engine.origin.SourceChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lower-case names that Ray takes for custom resources. */
final class ResourceCase {

    private ResourceCase() {}

    static List<Finding> find(NodeType type) {
        List<Finding> findings = new ArrayList<>();
        for (String name : type.resources().amounts().keySet()) {
            String proper = name.toUpperCase(Locale.ROOT);
            if (!name.equals(proper) && Resources.PROCESSORS.contains(proper)) {
                String message = "The autoscaler takes " + code(name) + " in " + code(type.name())
                        + " for a custom resource, so work that asks for " + proper
                        + " does not count it.";
                type.origin()
                        .field(Field.RESOURCES, name)
                        .map(at -> RuleId.RESOURCE_CASE
                                .warning(at, message)
                                .summarisedAs(FindingSummary.of("The autoscaler takes it for a custom resource")
                                        .fact("Node type", code(type.name()))
                                        .fact("Declares", code(name) + ", which does not count as " + proper))
                                .adding("Rename it to " + code(proper) + ".")
                                .curedBy("Rename it to " + proper, new SourceChange.Rename(at, proper)))
                        .ifPresent(finding -> findings.add(finding.about(type.name() + "/" + name)));
            }
        }
        return findings;
    }
}

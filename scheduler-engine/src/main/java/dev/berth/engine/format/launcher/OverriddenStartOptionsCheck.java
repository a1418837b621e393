package dev.berth.engine.format.launcher;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.machine.RayStartOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;

/**
 * Finds resource options in a launcher file's {@code ray start} commands that have no effect, because the node type's
 * {@code resources} override them.
 */
final class OverriddenStartOptionsCheck {
    private OverriddenStartOptionsCheck() {}

    /**
     * Returns the resources set by options such as {@code --num-cpus} and {@code --resources} in the file's {@code ray
     * start} commands. Only literal numbers are read.
     */
    static Resources given(DocumentValue file, boolean head) {
        return file.itemsAt(head ? "head_start_ray_commands" : "worker_start_ray_commands").stream()
                .filter(command -> command.isScalar() && command.text().contains("ray start"))
                .map(command -> RayStartOptions.resourcesIn(command.text()))
                .reduce(Resources.NONE, Resources::overlaid);
    }

    static List<Finding> overridden(DocumentValue file, NodeType type, boolean head) {
        if ("local".equals(file.textAt("provider", "type"))) {
            // The launcher overrides nothing on the machines of this provider.
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        for (DocumentValue command : file.itemsAt(head ? "head_start_ray_commands" : "worker_start_ray_commands")) {
            Matcher figure = RayStartOptions.FIGURE.matcher(
                    command.isScalar() && command.text().contains("ray start") ? command.text() : "");
            while (figure.find()) {
                String name = requireNonNull(RayStartOptions.RESOURCES.get(figure.group(1)));
                if (type.resources().contains(name)
                        && type.resources().get(name) != Double.parseDouble(figure.group(2))) {
                    findings.add(RuleId.RESOURCE_OVERRIDDEN
                            .warning(
                                    command,
                                    code("--" + figure.group(1) + "=" + figure.group(2)) + " has no effect on "
                                            + code(type.name()) + ": the type's `resources` win, so its nodes have "
                                            + Resources.describe(
                                                    name, type.resources().get(name))
                                            + ". Set the amount in the node type's `resources`.")
                            .about(type.name() + "/" + name));
                }
            }
        }
        return findings;
    }
}

package dev.berth.engine.format.launcher;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.format.document.DocumentValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds a head that is started without the launcher's file, and so launches no workers. Mirrors
 * {@code warn_about_bad_start_command} in {@code python/ray/autoscaler/_private/commands.py}.
 */
final class NoAutoscalerCheck {
    /** Matches a variable that stands where an option could, and so is not the value of the option before it. */
    private static final Pattern VARIABLE_OPTIONS =
            Pattern.compile("\\s(--head|--block|--[\\w-]++=\\S*+|[^-\\s]\\S*+)\\s++[\"']?\\$");

    private NoAutoscalerCheck() {}

    static Optional<Finding> of(DocumentValue file) {
        List<DocumentValue> commands = Lists.filter(file.itemsAt("head_start_ray_commands"), DocumentValue::isScalar);
        if (commands.stream().anyMatch(NoAutoscalerCheck::mayGiveConfig)) {
            return Optional.empty();
        }
        return Lists.first(commands, command -> command.text().contains("ray start"))
                .map(start -> RuleId.NO_AUTOSCALER
                        .warning(
                                start,
                                "No worker is launched, not even for `min_workers`: this `ray start` has no `--autoscaling-config`."
                                        + " Add `--autoscaling-config=~/ray_bootstrap_config.yaml`.")
                        .about("head"));
    }

    private static boolean mayGiveConfig(DocumentValue command) {
        return command.text().contains("autoscaling-config")
                || command.unfilled() != null
                || VARIABLE_OPTIONS
                        .matcher(command.text().replaceFirst("(?s).*?(ray start|$)", " start"))
                        .find();
    }
}

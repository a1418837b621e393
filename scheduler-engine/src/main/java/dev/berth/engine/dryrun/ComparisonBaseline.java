package dev.berth.engine.dryrun;

import dev.berth.engine.source.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The earlier side of a comparison.
 *
 * @param run null where there was nothing that Berth could plan
 * @param note why that is; else empty
 */
public record ComparisonBaseline(@Nullable DryRun run, String note) {
    /** A change that mends broken inputs is no worse for their having been broken. */
    public static ComparisonBaseline at(String revision, DryRunInputs inputs) {
        if (inputs.files().isEmpty() && inputs.renderers().isEmpty() && inputs.live() == null) {
            return new ComparisonBaseline(null, "None of these inputs is in " + revision + ", so everything counts as new.");
        }
        try {
            return new ComparisonBaseline(DryRun.read(inputs), "");
        } catch (InputException refused) {
            if (refused.location().file().equals(revision)) {
                // It is the revision that cannot be read, so nothing is known of what ran.
                throw refused;
            }
            return new ComparisonBaseline(
                    null,
                    "Berth refuses the inputs of " + revision + ", so everything counts as new. " + refused.describe());
        }
    }
}

package dev.berth.service;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.PlanComparison;
import org.jspecify.annotations.Nullable;

/**
 * Two plans and what differs between them.
 *
 * @param before the earlier inputs; null if there was nothing that Berth could plan
 * @param note says why {@code before} is null; otherwise empty
 */
public record Comparison(@Nullable DryRun before, PlanComparison changes, String note) {}

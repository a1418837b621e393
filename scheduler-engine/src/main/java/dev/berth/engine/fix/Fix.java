package dev.berth.engine.fix;

import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.ServiceUpgradeFinder;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.List;

/** Text edits that were verified, by planning again, to cure a finding without causing a new error. */
public record Fix(String title, List<TextEdit> edits) {
    /** Returns this fix with its effect on the hourly cost appended to the title. */
    public Fix withCostInTitle(Plan before, Plan after) {
        return new Fix(
                title
                        + PlanCost.change(before, after)
                                .map(change -> " (" + change + ")")
                                .orElse(""),
                edits);
    }

    /** Returns this fix with what KubeRay does about it appended to the title, if it changes the cluster of a RayService. */
    public Fix withUpgradeInTitle(DryRun before, DryRun after, WhatIf whatIf) {
        return ServiceUpgradeFinder.between(before, after, whatIf)
                .map(upgrade -> new Fix(title + " (" + upgrade.brief() + ")", edits))
                .orElse(this);
    }

    public List<SourceText> applyTo(List<SourceText> sources) {
        return sources.stream().map(source -> TextEdit.apply(source, edits)).toList();
    }
}

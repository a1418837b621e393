package dev.berth.engine.fix;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.dryrun.DryRun;
import dev.berth.engine.dryrun.RayServiceUpgradePredictor;
import dev.berth.engine.edit.TextEdit;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanCost;
import dev.berth.engine.plan.WhatIf;
import dev.berth.engine.text.SourceText;
import java.util.ArrayList;
import java.util.List;

/** Text edits that were verified, by planning again, to cure a finding without causing a new error. */
public record Fix(String title, List<TextEdit> edits) {
    /** Returns the fix that leads from some inputs to what several edits in turn have made of them. */
    static Fix between(String title, DryRun before, DryRun after) {
        List<TextEdit> edits = new ArrayList<>();
        for (SourceText old : before.sources()) {
            Lists.first(
                            after.sources(),
                            now -> now.name().equals(old.name()) && !now.text().equals(old.text()))
                    .ifPresent(now -> edits.add(TextEdit.between(old.name(), old.text(), now.text())));
        }
        return new Fix(title, edits);
    }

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
        return RayServiceUpgradePredictor.between(before, after, whatIf)
                .map(upgrade -> new Fix(title + " (" + upgrade.brief() + ")", edits))
                .orElse(this);
    }

    public List<SourceText> applyTo(List<SourceText> sources) {
        return sources.stream().map(source -> TextEdit.apply(source, edits)).toList();
    }
}

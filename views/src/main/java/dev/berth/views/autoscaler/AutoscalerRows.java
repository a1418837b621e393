package dev.berth.views.autoscaler;

import dev.berth.engine.autoscale.ScalingDecision;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.plan.AutoscalerRound;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.wording.Words;
import dev.berth.views.state.planning.ShownPlan;
import dev.berth.views.widget.DataColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Converts a plan into the Autoscaler tool window's table rows and chart bars. */
final class AutoscalerRows {
    /** A table row: one launch or termination in an autoscaler round, with its reason. */
    record RoundRow(int round, String action, String subject, String demand, String why) {}

    /** A bar of the chart: the hosts of one node type, with that type's minimum and maximum. */
    record HostCountBar(String type, long staying, long launched, long min, long max) {
        boolean isLimited() {
            return max < Integer.MAX_VALUE;
        }

        String figures() {
            return staying + (launched > 0 ? " + " + launched : "") + (isLimited() ? " of " + max : ", no limit");
        }
    }

    static final List<DataColumn<RoundRow>> COLUMNS = List.of(
            new DataColumn<>("Round", 72, RoundRow::round),
            new DataColumn<>("Does", 120, RoundRow::action),
            new DataColumn<>("Type or node", 130, RoundRow::subject),
            new DataColumn<>("For", 140, RoundRow::demand),
            new DataColumn<>("Why", 420, RoundRow::why));

    private AutoscalerRows() {}

    static List<RoundRow> steps(Plan plan) {
        List<RoundRow> steps = new ArrayList<>();
        int number = 0;
        for (AutoscalerRound round : plan.rounds()) {
            number++;
            for (ScalingDecision.Launch launch : round.decision().reasons()) {
                int started = round.started().getOrDefault(launch.type(), 0);
                boolean whole = started == round.decision().launch().getOrDefault(launch.type(), 0);
                String action = (whole ? "launches " : "wants ") + launch.hosts();
                String cut = whole ? "" : "; only whole replicas start, which makes " + Words.count(started, "host");
                steps.add(new RoundRow(
                        number, action, launch.type(), Words.list(launch.workloads(), 3), launch.why() + cut));
            }
            for (ScalingDecision.Termination ended : round.decision().terminate()) {
                steps.add(new RoundRow(number, "ends", ended.node(), "", ended.why()));
            }
        }
        return steps;
    }

    static List<HostCountBar> bars(ShownPlan shownPlan) {
        Map<String, Integer> launch = shownPlan.plan().launch();
        return Lists.map(shownPlan.catalog().types(), type -> {
            int added = launch.getOrDefault(type.name(), 0);
            long alive = shownPlan.plan().fleet().aliveOfType(type.name());
            return new HostCountBar(type.name(), alive - added, added, type.minWorkers(), type.maxWorkers());
        });
    }
}

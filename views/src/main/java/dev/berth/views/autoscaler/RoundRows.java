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

/** A plan's rounds as rows, and its hosts by type as bars. */
final class RoundRows {
    /** What one round does for one reason. */
    record Step(int round, String action, String subject, String demand, String why) {}

    /** Hosts of a type against its limits. */
    record Bar(String type, long staying, long launched, long min, long max) {
        boolean isLimited() {
            return max < Integer.MAX_VALUE;
        }

        String figures() {
            return staying + (launched > 0 ? " + " + launched : "") + (isLimited() ? " of " + max : ", no limit");
        }
    }

    static final List<DataColumn<Step>> COLUMNS = List.of(
            new DataColumn<>("Round", 72, Step::round),
            new DataColumn<>("Does", 120, Step::action),
            new DataColumn<>("Type or node", 130, Step::subject),
            new DataColumn<>("For", 140, Step::demand),
            new DataColumn<>("Why", 420, Step::why));

    private RoundRows() {}

    static List<Step> steps(Plan plan) {
        List<Step> steps = new ArrayList<>();
        int number = 0;
        for (AutoscalerRound round : plan.rounds()) {
            number++;
            for (ScalingDecision.Launch launch : round.decision().reasons()) {
                int started = round.started().getOrDefault(launch.type(), 0);
                boolean whole = started == round.decision().launch().getOrDefault(launch.type(), 0);
                String action = (whole ? "launches " : "wants ") + launch.hosts();
                String cut = whole ? "" : "; only whole replicas start, which makes " + Words.count(started, "host");
                steps.add(
                        new Step(number, action, launch.type(), Words.list(launch.workloads(), 3), launch.why() + cut));
            }
            for (ScalingDecision.Termination ended : round.decision().terminate()) {
                steps.add(new Step(number, "ends", ended.node(), "", ended.why()));
            }
        }
        return steps;
    }

    static List<Bar> bars(ShownPlan result) {
        Map<String, Integer> launch = result.plan().launch();
        return Lists.map(result.catalog().types(), type -> {
            int added = launch.getOrDefault(type.name(), 0);
            long alive = result.plan().fleet().aliveOfType(type.name());
            return new Bar(type.name(), alive - added, added, type.minWorkers(), type.maxWorkers());
        });
    }
}

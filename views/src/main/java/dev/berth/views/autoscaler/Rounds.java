package dev.berth.views.autoscaler;

import dev.berth.engine.autoscale.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Round;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import dev.berth.views.model.Result;
import dev.berth.views.widget.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A plan's rounds as rows, and its hosts by type as bars. */
final class Rounds {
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

    static final List<Column<Step>> COLUMNS = List.of(
            new Column<>("Round", 72, Step::round),
            new Column<>("Does", 120, Step::action),
            new Column<>("Type or node", 130, Step::subject),
            new Column<>("For", 140, Step::demand),
            new Column<>("Why", 420, Step::why));

    private Rounds() {}

    static List<Step> steps(Plan plan) {
        List<Step> steps = new ArrayList<>();
        int number = 0;
        for (Round round : plan.rounds()) {
            number++;
            for (Decision.Launch launch : round.decision().reasons()) {
                int started = round.started().getOrDefault(launch.type(), 0);
                boolean whole = started == round.decision().launch().getOrDefault(launch.type(), 0);
                String action = (whole ? "launches " : "wants ") + launch.hosts();
                String cut = whole ? "" : "; only whole replicas start, which makes " + Words.count(started, "host");
                steps.add(
                        new Step(number, action, launch.type(), Words.list(launch.workloads(), 3), launch.why() + cut));
            }
            for (Decision.Termination ended : round.decision().terminate()) {
                steps.add(new Step(number, "ends", ended.node(), "", ended.why()));
            }
        }
        return steps;
    }

    static List<Bar> bars(Result result) {
        Map<String, Integer> launch = result.plan().launch();
        return Lists.map(result.catalog().types(), type -> {
            int added = launch.getOrDefault(type.name(), 0);
            long alive = result.plan().fleet().aliveOfType(type.name());
            return new Bar(type.name(), alive - added, added, type.minWorkers(), type.maxWorkers());
        });
    }
}

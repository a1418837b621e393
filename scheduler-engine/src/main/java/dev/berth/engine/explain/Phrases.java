package dev.berth.engine.explain;

import static dev.berth.engine.source.Words.code;

import dev.berth.engine.label.Selector;
import dev.berth.engine.plan.Outcome;
import dev.berth.engine.plan.Status;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;

/** Wording that several rules share. */
final class Phrases {
    private Phrases() {}

    static String cannotRun(Workload workload) {
        return code(workload.name())
                + (workload.demand() instanceof Demand.Floor ? " cannot be met: " : " cannot run: ");
    }

    static String stuck(Outcome outcome) {
        return outcome.status() == Status.WAITING
                ? code(outcome.name()) + " gets no new node: "
                : cannotRun(outcome.workload());
    }

    /** What one unit of a workload is called. */
    static String unit(Workload workload) {
        Spec spec = workload.spec();
        if (spec instanceof Remote || spec instanceof Job) {
            return spec.kind();
        }
        return spec instanceof Train
                ? "worker"
                : spec instanceof ServeDeployment && workload.demand() instanceof Demand.Singles ? "replica" : "bundle";
    }

    static String matching(Selector selector) {
        return selector.isEmpty() ? "" : " matching " + code(selector);
    }
}

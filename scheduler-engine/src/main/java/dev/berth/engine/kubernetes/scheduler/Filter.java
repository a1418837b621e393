package dev.berth.engine.kubernetes.scheduler;

import dev.berth.engine.kubernetes.PodFootprint;
import java.util.List;

/** One of kube-scheduler's filters, set up for one pod. A filter that counts other pods is told of every machine and every new pod. */
public interface Filter {
    /** The filter's name in JSON and in the machine-by-filter grid. */
    String name();

    boolean passes(MachineState machine);

    /** Says why a machine fails, as a clause whose subject is the machine, such as "is cordoned". */
    String explain(MachineState machine);

    /** Returns the names of the reasons for which a machine fails. */
    default List<String> reasons(MachineState machine) {
        return List.of(name());
    }

    /**
     * Returns the labels on which the verdict depends, if more pods can turn a failure into a pass. It is empty for the other filters,
     * where a machine that fails need not be tried again.
     */
    default List<String> reopeningKeys() {
        return List.of();
    }

    default void machineAdded(MachineState machine) {}

    default void podAdded(PodFootprint pod, MachineState machine) {}
}

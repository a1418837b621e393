package dev.berth.engine.kubernetes.scheduler;

import dev.berth.engine.kubernetes.HostPort;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps a pod off machines on which one of its host ports is taken, as the plugin {@code NodePorts} does. */
record HostPortFilter(List<HostPort> wanted) implements Filter {
    @Override
    public String name() {
        return "host-port";
    }

    @Override
    public boolean passes(MachineState machine) {
        return wanted.isEmpty() || conflict(machine).isEmpty();
    }

    @Override
    public String explain(MachineState machine) {
        return "has its port " + conflict(machine).orElseThrow().port() + " taken, which the pod needs on the host";
    }

    private Optional<HostPort> conflict(MachineState machine) {
        return Stream.concat(
                        machine.machine().load().hostPorts().stream(),
                        machine.planned().stream().flatMap(pod -> pod.hostPorts().stream()))
                .filter(taken -> wanted.stream().anyMatch(taken::conflictsWith))
                .findFirst();
    }
}

package dev.berth.engine.kubernetes.queue;

import dev.berth.engine.kubernetes.PodObstacle;
import java.util.List;
import java.util.Optional;

/** A queue that the cluster names and the inputs lack. It lets the pods in, in doubt. */
record QueueNotGiven(String title) implements QueueAdmission {
    @Override
    public Optional<PodObstacle> admit(List<PodSet> sets) {
        return Optional.empty();
    }

    @Override
    public Optional<String> doubt() {
        return Optional.of("the cluster must be admitted by " + title + ", which is not among the inputs");
    }
}

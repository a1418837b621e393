package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;

/** A submitted job. Only its entrypoint is placed: on the head, unless it asks for resources or labels. With {@code listed}, what its code starts is among the workloads already. */
public record Job(String entrypoint, ActorOptions options, boolean listed, JobSubmissionOptions submission)
        implements WorkloadSpec {
    public Job(String entrypoint, ActorOptions options, boolean listed) {
        this(entrypoint, options, listed, JobSubmissionOptions.NONE);
    }

    public Job withWorkListed() {
        return new Job(entrypoint, options, true, submission);
    }

    public Job with(JobSubmissionOptions other) {
        return new Job(entrypoint, options, listed, other);
    }

    @Override
    public String kind() {
        return "job";
    }

    @Override
    public String unit() {
        return kind();
    }

    @Override
    public Demand expand() {
        Resources resources = options.asked(0);
        Demand.Policy policy = !resources.isEmpty()
                ? Demand.Policy.HYBRID
                : options.selector().isEmpty() ? Demand.Policy.HEAD : Demand.Policy.ANY_NODE;
        return new Demand.Singles(resources, options.selectors(), 1, policy, false, false, false);
    }
}

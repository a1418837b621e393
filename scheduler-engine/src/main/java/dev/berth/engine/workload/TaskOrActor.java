package dev.berth.engine.workload;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tasks or actors. */
public record TaskOrActor(
        boolean actor,
        int count,
        ActorOptions options,
        boolean spread,
        @Nullable OldStrategy oldStrategy,
        @Nullable Membership inside,
        boolean queue)
        implements WorkloadSpec {
    /** The group that it runs in, and its units' bundles as {@link Demand.Inside} takes them. */
    public record Membership(String group, List<Integer> bundles) {}
    /** A deprecated node affinity or node label strategy: what must hold, and what is only preferred. */
    public record OldStrategy(String name, Selector hard, Selector soft) {}

    @Override
    public String kind() {
        return actor ? "actor" : "task";
    }

    @Override
    public String unit() {
        return kind();
    }

    @Override
    public Demand expand() {
        return inside == null ? singles() : new Demand.Inside(singles(), inside.group, inside.bundles);
    }

    public Demand.Singles singles() {
        boolean exact = options.resources() != null;
        boolean bareActor = actor
                && !exact
                && options.cpus() == null
                && options.gpus() == null
                && options.acceleratorType() == null;
        Resources resources = options.asked(exact || bareActor ? 0 : 1);
        Demand.Policy policy = spread
                ? Demand.Policy.SPREAD
                : actor && resources.isEmpty() ? Demand.Policy.ANY_NODE : Demand.Policy.HYBRID;
        return new Demand.Singles(resources, selectors(), count, policy, !actor, bareActor, queue);
    }

    /** The primary selector and the fallbacks, with a deprecated strategy folded in. */
    public List<Selector> selectors() {
        if (oldStrategy == null) {
            return options.selectors();
        }
        List<Selector> all = new ArrayList<>();
        for (Selector own : options.selectors()) {
            if (!oldStrategy.soft.isEmpty()) {
                all.add(own.and(oldStrategy.hard).and(oldStrategy.soft));
            }
            all.add(own.and(oldStrategy.hard));
        }
        return all;
    }
}

package dev.berth.engine.workload;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.label.Clause;
import dev.berth.engine.label.Selector;
import dev.berth.engine.origin.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named piece of work.
 *
 * @param runningOn for work on a live cluster, the node of each unit, null where it is pending; empty for a draft
 * @param live whether the cluster has this work already, running or pending
 * @param replaces the live workload whose place this draft takes
 * @param until the later workload before whose submission this one ends
 * @param remarks what its reader found wrong in the terms of its own format
 */
public record Workload(
        String name,
        WorkloadSpec spec,
        Demand demand,
        List<@Nullable String> runningOn,
        boolean live,
        @Nullable Workload replaces,
        @Nullable String until,
        Set<String> ignore,
        UnknownFields unknown,
        List<Finding> remarks,
        LiveWorkloadMetadata liveMetadata,
        Origin origin) {
    public static Workload draft(String name, WorkloadSpec spec, UnknownFields unknown, Origin origin) {
        return new Workload(
                name,
                spec,
                spec.expand(),
                List.of(),
                false,
                null,
                null,
                Set.of(),
                unknown,
                List.of(),
                LiveWorkloadMetadata.NONE,
                origin);
    }

    /** The job that live work belongs to, if that is known. */
    public @Nullable String job() {
        return liveMetadata.job();
    }

    /** Its name without the job's before it. */
    public String nameInJob() {
        return job() != null && name.startsWith(job() + "/") ? name.substring(job().length() + 1) : name;
    }

    /** What tells live work apart from one reading to the next. */
    public String identity() {
        return requireNonNullElse(liveMetadata.id(), name);
    }

    /** Whether the cluster has it, and has not started all of it. */
    public boolean isPending() {
        return live && runningOn.stream().anyMatch(Objects::isNull);
    }

    public Workload named(String other) {
        return new Workload(
                other, spec, demand, runningOn, live, replaces, until, ignore, unknown, remarks, liveMetadata, origin);
    }

    public Workload with(WorkloadSpec other) {
        return new Workload(
                name,
                other,
                other.expand(),
                runningOn,
                live,
                replaces,
                until,
                ignore,
                unknown,
                remarks,
                liveMetadata,
                origin);
    }

    public Workload withRemarks(List<Finding> more) {
        List<Finding> all = Stream.concat(remarks.stream(), more.stream()).toList();
        return more.isEmpty()
                ? this
                : new Workload(
                        name,
                        spec,
                        demand,
                        runningOn,
                        live,
                        replaces,
                        until,
                        ignore,
                        unknown,
                        all,
                        liveMetadata,
                        origin);
    }

    public Workload withUnknownAndUntil(UnknownFields unseen, @Nullable String endsBefore) {
        return new Workload(
                name,
                spec,
                demand,
                runningOn,
                live,
                replaces,
                endsBefore,
                ignore,
                unseen,
                remarks,
                liveMetadata,
                origin);
    }

    /** What each bundle of its first group holds; empty if it reserves none. */
    public List<Resources> bundles() {
        return demand instanceof Demand.Gangs gangs
                ? gangs.primary().bundles().stream().map(Bundle::resources).toList()
                : demand instanceof Demand.Slices slices
                        ? Collections.nCopies((int) slices.units(), slices.bundle())
                        : List.of();
    }

    /** Whether Ray refuses or misreads how one of its selectors is typed. */
    public boolean isMistyped() {
        return remarks.stream().anyMatch(remark -> remark.rule() == RuleId.YAML_TYPING);
    }

    public Workload withDemand(Demand other) {
        return new Workload(
                name, spec, other, runningOn, live, replaces, until, ignore, unknown, remarks, liveMetadata, origin);
    }

    public Workload runningOn(List<@Nullable String> nodes) {
        return new Workload(
                name, spec, demand, nodes, live, replaces, until, ignore, unknown, remarks, liveMetadata, origin);
    }

    /** This workload with more tasks, actors, replicas, groups or slices, which are pending. */
    public Workload grownBy(int more) {
        Demand grown = demand instanceof Demand.Singles singles
                ? singles.withCount(singles.count() + more)
                : demand instanceof Demand.Gangs gangs
                        ? new Demand.Gangs(gangs.choices(), gangs.copies() + more, gangs.actor(), gangs.queue())
                        : demand instanceof Demand.Slices slices ? slices.withSlices(slices.slices() + more) : demand;
        List<@Nullable String> nodes = new ArrayList<>(runningOn);
        nodes.addAll(Collections.nCopies(nodes.isEmpty() ? 0 : (int) (grown.units() - demand.units()), null));
        return withDemand(grown).runningOn(nodes);
    }

    /** Every clause that was typed or implied, each where it stands. */
    public List<Clause> clauses() {
        List<Selector> selectors = new ArrayList<>();
        if (spec instanceof ResourceRequest request) {
            request.bundles().forEach(bundle -> selectors.add(bundle.selector()));
        }
        if (demand instanceof Demand.Inside inside) {
            selectors.addAll(inside.singles().selectors());
        }
        if (demand instanceof Demand.Singles singles) {
            selectors.addAll(singles.selectors());
        }
        if (demand instanceof Demand.Gangs gangs) {
            gangs.choices().forEach(gang -> gang.bundles().forEach(bundle -> selectors.add(bundle.selector())));
            if (gangs.actor() != null) {
                selectors.addAll(gangs.actor().selectors());
            }
        }
        List<Clause> clauses = new ArrayList<>();
        selectors.forEach(selector -> clauses.addAll(selector.clauses()));
        return clauses;
    }

    /** The best line for a message about a clause. */
    public Origin placeOf(Clause clause) {
        return requireNonNullElse(clause.origin(), place());
    }

    /** The best line for a message about the whole workload. */
    public Origin place() {
        return origin.place();
    }
}

package dev.berth.engine.fix;

import dev.berth.engine.collect.Lists;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.Remedy;
import dev.berth.engine.origin.Origin;
import dev.berth.engine.origin.SourceChange;
import dev.berth.engine.text.Location;
import dev.berth.engine.workload.Workload;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an edit says that it changes.
 *
 * @param workloads those that may change, beside the ones that the changes stand in
 * @param sharers how many findings ask for the same edit, and so how many places an anchor may pass it on to
 */
public record EditClaim(Remedy remedy, Set<String> workloads, int sharers) {
    public static EditClaim of(Remedy remedy) {
        return new EditClaim(remedy, Set.of(), 1);
    }

    /** The claim of a remedy for a finding, and for each other finding of the rule that it would cure with the same edit. */
    static EditClaim of(Remedy remedy, Finding finding, List<Finding> all) {
        Set<Location> places = placesOf(remedy);
        List<Finding> alike = Lists.filter(
                all,
                other -> other.rule() == finding.rule()
                        && other.remedies().stream()
                                .anyMatch(offered -> offered.title().equals(remedy.title())
                                        && !Collections.disjoint(placesOf(offered), places)));
        Set<String> names = Stream.concat(Stream.of(finding), alike.stream())
                .flatMap(each -> Stream.ofNullable(each.workload()))
                .collect(Collectors.toSet());
        return new EditClaim(remedy, names, Math.max(1, alike.size()));
    }

    private static Set<Location> placesOf(Remedy remedy) {
        return remedy.changes().stream().map(change -> change.at().location()).collect(Collectors.toSet());
    }

    boolean covers(Workload workload) {
        return workloads.contains(workload.name()) || standsIn(workload.origin());
    }

    /** Whether a change is made in what was written at {@code owner}. */
    boolean standsIn(Origin owner) {
        return remedy.changes().stream()
                .map(SourceChange::at)
                .anyMatch(at -> owner.covers(at.location().file(), at.location().start())
                        || Stream.iterate(at, Objects::nonNull, Origin::parent).anyMatch(owner::equals));
    }
}

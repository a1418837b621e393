package dev.berth.engine.explain.setup;

import static dev.berth.engine.wording.Words.code;
import static dev.berth.engine.wording.Words.codes;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.cluster.UnknownFields;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.finding.FindingSummary;
import dev.berth.engine.finding.RuleId;
import dev.berth.engine.wording.Words;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A slice with fewer hosts than its topology needs. */
final class BrokenSlice {
    private BrokenSlice() {}

    static Stream<Finding> find(Cluster cluster, Collection<TpuSlice> slices, Collection<RayNode> terminated) {
        boolean cutOff = cluster.unknown().has(UnknownFields.NODES);
        return slices.stream().filter(slice -> !slice.isWhole()).flatMap(slice -> {
            List<String> ended = terminated.stream()
                    .filter(node -> slice.name().equals(node.slice()))
                    .map(RayNode::shortName)
                    .toList();
            if (cutOff && ended.isEmpty()) {
                // The missing hosts may be in the part of the list that was cut off.
                return Stream.empty();
            }
            Set<Integer> present =
                    slice.hosts().stream().map(TpuSlice::workerId).collect(Collectors.toSet());
            List<Integer> missing = IntStream.range(0, slice.hostsNeeded())
                    .filter(id -> !present.contains(id))
                    .boxed()
                    .toList();
            String count = slice.hosts().size() + " of the " + slice.hostsNeeded() + " hosts that " + slice.shapeName()
                    + " needs";
            String message = ended.isEmpty()
                    ? "Slice " + code(slice.name()) + " has " + count
                            + (present.contains(-1)
                                    ? ""
                                    : "; worker " + Words.list(missing, 6) + (missing.size() == 1 ? " is" : " are")
                                            + " missing")
                            + ". Work for the whole slice will hang on it: replace the replica."
                    : "This plan ends " + codes(ended, 4) + ", which leaves slice " + code(slice.name()) + " with "
                            + (cutOff ? "as few as " : "") + count
                            + ": the autoscaler judges each host alone. Raise the type's minimum or its idle timeout.";
            FindingSummary gist = FindingSummary.of(
                            ended.isEmpty() ? "A slice lacks hosts" : "This plan breaks a slice")
                    .fact("Slice", code(slice.name()))
                    .codes("Ends", ended)
                    .fact(ended.isEmpty() ? "Has" : "Leaves", (cutOff ? "as few as " : "") + count)
                    .fact("Missing", ended.isEmpty() && !present.contains(-1) ? "worker " + Words.list(missing, 6) : "")
                    .advising(
                            ended.isEmpty()
                                    ? "Work for the whole slice will hang on it: replace the replica."
                                    : "The autoscaler judges each host alone. Raise the type's minimum or its idle timeout.");
            return Stream.of(RuleId.BROKEN_SLICE
                    .warning(slice.hosts().get(0).origin(), message)
                    .summarisedAs(gist)
                    .about(slice.name()));
        });
    }
}

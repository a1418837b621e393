package dev.berth.app.push;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.workload.Scenario;
import dev.berth.engine.workload.Workload;
import dev.berth.service.live.ClusterException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes one kind of change. A push writes {@code after} over {@code before}; an undo does the reverse. */
interface ChangeApplier {
    /**
     * What the cluster shows of a change so far.
     *
     * @param settled whether waiting longer is pointless
     * @param nodes the node of each unit, where the change places any
     */
    record ObservedEffect(boolean settled, boolean succeeded, String description, List<String> nodes) {
        static ObservedEffect pending(String words) {
            return new ObservedEffect(false, false, words, List.of());
        }

        static ObservedEffect failed(String words) {
            return new ObservedEffect(true, false, words, List.of());
        }

        static ObservedEffect done(String words) {
            return new ObservedEffect(true, true, words, List.of());
        }

        /** Done once every unit of a live workload has a node. */
        static ObservedEffect ofPlacement(Optional<Workload> live) {
            List<String> nodes = live.stream()
                    .flatMap(workload -> workload.runningOn().stream())
                    .filter(Objects::nonNull)
                    .toList();
            return live.isPresent() && nodes.size() == live.get().runningOn().size()
                    ? new ObservedEffect(true, true, "runs", nodes)
                    : pending("still pending");
        }
    }

    /** What an undo tells before it asks. */
    record UndoPreview(List<String> consequences, @Nullable PodLoss podLoss) {

        static UndoPreview of(String... consequences) {
            return new UndoPreview(List.of(consequences), null);
        }

        String predicted() {
            return podLoss == null ? "as before the push" : podLoss.predicted("as before the push");
        }
    }

    /** The changed fields as they are now. */
    JsonNode readCurrent(ClusterChange change);

    /**
     * Throws {@link ClusterException} unless the fields are still {@code from}, where the server lets that be checked.
     * Returns the change, with whatever an undo must know of what was made.
     */
    ClusterChange write(ClusterChange change, JsonNode from, JsonNode to);

    /** What taking the change back would do now. */
    UndoPreview previewUndo(ClusterChange change);

    /** The live workloads that taking the change back removes, whose room then comes free. */
    default List<Workload> workloadsFreedByUndo(Scenario live) {
        return List.of();
    }

    /** The names of the other work that ends with those. */
    default List<String> namesStoppedByUndo(Scenario live) {
        return List.of();
    }

    ObservedEffect observe(ClusterChange change, JsonNode written, Supplier<Scenario> live);

    /** Whether {@link #readCurrent} runs code on the cluster, and so must wait for the user's consent. */
    default boolean readingSubmitsJob() {
        return false;
    }

    static ClusterException changedMeanwhile(ClusterChange change) {
        return new ClusterException(change.title() + " was changed by someone else meanwhile.", 409);
    }

    /** Runs a read and a guarded write again after a conflict: a mere status update changes an object's version too. */
    static void retryingConflicts(Runnable attempt) {
        for (int left = 2; ; left--) {
            try {
                attempt.run();
                return;
            } catch (ClusterException failed) {
                if (failed.status() != 409 || left == 0) {
                    throw failed;
                }
            }
        }
    }
}

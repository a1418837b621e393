package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Clause;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Why a node does not take a request, in the order of Ray's checks. */
public sealed interface NodeRejection {
    String describe();

    /** A clause fails; {@code found} is the node's value, if it has the key. */
    record WrongLabel(Clause clause, @Nullable String found) implements NodeRejection {
        @Override
        public String describe() {
            return found == null ? "has no " + clause.key() : "has " + clause.key() + "=" + found;
        }
    }

    /** The node could not hold it even when empty. */
    record TooSmall(String resource, double asked, double total) implements NodeRejection {
        @Override
        public String describe() {
            return "has " + Resources.describe(resource, total) + " in all, of " + Resources.format(resource, asked)
                    + " needed";
        }
    }

    /** Too little is free now. */
    record Busy(String resource, double asked, double free) implements NodeRejection {
        @Override
        public String describe() {
            return resource.startsWith(Resources.HIDDEN_PREFIX)
                    ? "is at max_replicas_per_node"
                    : "has " + Resources.describe(resource, free) + " free, of " + Resources.format(resource, asked)
                            + " needed";
        }
    }

    /** The sum is free, but not on single devices. */
    record Fragmented(String node, String resource, double asked, long wholeFree, List<Double> sharesFree)
            implements NodeRejection {
        @Override
        public String describe() {
            String shares = sharesFree.stream()
                    .map(share -> Resources.format(resource, share))
                    .collect(Collectors.joining(" + "));
            return "has " + shares + " left on partly used " + resource + "s and " + wholeFree
                    + " untouched, which cannot supply " + Resources.format(resource, asked);
        }
    }
}

package dev.berth.engine.python.ray;

import dev.berth.engine.cluster.Cluster;
import dev.berth.engine.cluster.NodeType;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.CallArguments;
import dev.berth.engine.python.value.PyObject;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models {@code ray.cluster_resources()}. Its result is known only if the cluster being planned has a fixed size. */
public final class ClusterResourcesModel {
    private final Supplier<Cluster> source;
    private @Nullable Cluster cluster;

    /** Creates the model. It calls {@code source} at most once, and only if a program asks. */
    public ClusterResourcesModel(Supplier<Cluster> source) {
        this.source = source;
    }

    private Cluster cluster() {
        if (cluster == null) {
            cluster = source.get();
        }
        return cluster;
    }

    /** Whether some node of the cluster is marked as the head. A scenario file may mark none. */
    public boolean knowsHead() {
        return cluster().nodes().stream().anyMatch(RayNode::head);
    }

    /** Whether the inputs describe the cluster, and no node or node type of it has a GPU. */
    public boolean surelyHasNoGpu() {
        List<RayNode> all = Stream.concat(
                        cluster().nodes().stream(), cluster().types().stream().map(NodeType::sampleNode))
                .toList();
        return !all.isEmpty()
                && all.stream()
                        .noneMatch(node -> node.resources().get(Resources.GPU) > 0
                                || node.unknown().hasResource(Resources.GPU));
    }

    int runningNodes() {
        return cluster().nodes().size();
    }

    /** Returns the whole CPUs of the running nodes; null if the inputs describe no node, or not the CPUs of each. */
    @Nullable
    Long runningCpus() {
        List<RayNode> nodes = cluster().nodes();
        if (nodes.isEmpty() || nodes.stream().anyMatch(node -> node.unknown().hasResource(Resources.CPU))) {
            return null;
        }
        return (long) nodes.stream()
                .mapToDouble(node -> node.resources().get(Resources.CPU))
                .sum();
    }

    /** Returns the cluster's whole CPUs; null unless they are known and cannot change. */
    @Nullable
    Long fixedCpus() {
        return cluster().hasFixedSize() ? runningCpus() : null;
    }

    TracedValue totals(Interpreter interpreter, CallArguments call) {
        if (!cluster().hasFixedSize()) {
            return TracedValue.unknown(
                    "`ray.cluster_resources()`, on a cluster whose size is not known to be fixed", call.at());
        }
        return call.result(new Totals(interpreter, cluster().nodes()));
    }

    /**
     * The dict that {@code ray.cluster_resources()} returns. Lookups work, but its set of keys is unknown, because Ray
     * adds resources such as {@code node:<ip>} at run time.
     */
    private static final class Totals implements PyObject {
        private final Interpreter interpreter;
        private final List<RayNode> nodes;
        private boolean mayBeChanged;

        Totals(Interpreter interpreter, List<RayNode> nodes) {
            this.interpreter = interpreter;
            this.nodes = nodes;
        }

        /** Returns the cluster's amount of a resource, which is 0 if it has none; null if that is unknown. */
        private @Nullable Double amount(TracedValue key) {
            String name = key.text();
            if (name == null || mayBeChanged) {
                return null;
            }
            interpreter.work(nodes.size() / 10, key.at());
            // Ray sets these at run time, so their amounts are unknown: memory, `node:` and `accelerator_type:`
            // resources, placement group resources and TPU slice resources.
            boolean addedByRay = name.contains("memory")
                    || name.contains(":")
                    || name.contains("_group_")
                    || name.startsWith("TPU-");
            if (addedByRay || nodes.stream().anyMatch(node -> node.unknown().hasResource(name))) {
                return null;
            }
            return Resources.fromFixedPoint((double) nodes.stream()
                    .mapToLong(node -> Resources.toFixedPoint(node.resources().get(name)))
                    .sum());
        }

        @Override
        public @Nullable TracedValue item(TracedValue key, SyntaxNode at) {
            Double amount = amount(key);
            if (amount != null && amount == 0) {
                throw interpreter.exceptions.raise("KeyError", at);
            }
            return amount == null ? null : TracedValue.of(amount, at.fixed());
        }

        @Override
        public TracedValue attribute(String name, SyntaxNode at) {
            if (name.equals("get")) {
                return PyObject.builtin(at, this::get);
            }
            mayBeChanged |= !Set.of("items", "keys", "values", "copy").contains(name);
            return PyObject.super.attribute(name, at);
        }

        private TracedValue get(CallArguments call) {
            Double amount = call.fits(1, 2) ? amount(call.arg(0)) : null;
            if (amount == null) {
                return call.unknown();
            }
            if (amount == 0) {
                return call.args().size() == 2 ? call.arg(1) : call.none();
            }
            return TracedValue.of(amount, call.at().fixed());
        }

        @Override
        public @Nullable TracedValue special(String method, List<TracedValue> arguments, SyntaxNode at) {
            Double amount = method.equals("__contains__") ? amount(arguments.get(0)) : null;
            return amount == null ? null : TracedValue.of(amount > 0, at);
        }

        @Override
        public void reachesUnreadCode(PyUnknown why, boolean mayChange) {
            mayBeChanged |= mayChange;
        }
    }
}

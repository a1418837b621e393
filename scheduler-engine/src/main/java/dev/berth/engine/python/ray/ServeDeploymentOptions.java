package dev.berth.engine.python.ray;

import static dev.berth.engine.wording.Words.code;
import static java.util.Objects.requireNonNull;

import dev.berth.engine.cluster.FieldsWithUnknownValues;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.format.kind.ServeDeploymentKindCodec;
import dev.berth.engine.format.kind.WorkloadKinds;
import dev.berth.engine.python.edit.PlacementArgumentNames;
import dev.berth.engine.python.edit.PythonValueEditor;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Merges the options of a Serve deployment, from its decorator, {@code .options()} and a config, into what it asks for. */
final class ServeDeploymentOptions {
    static final String ACTOR = "ray_actor_options";

    static final String REPLICAS = "num_replicas";

    static final String SCALING = "autoscaling_config";

    static final List<String> ONLY_OF_DEPLOYMENT =
            List.of(REPLICAS, SCALING, "max_replicas_per_node", "max_ongoing_requests");

    static final String AUTO = "auto";

    private ServeDeploymentOptions() {}

    /**
     * Merges the arguments of an {@code .options()} call over a deployment's earlier options, as Serve's
     * {@code deployment.py} does. Serve converts {@code num_replicas="auto"} to an {@code autoscaling_config} as soon
     * as it is given. So {@code "auto"} replaces any earlier {@code autoscaling_config}, and a later
     * {@code .options(num_replicas=3)} does not turn autoscaling off again.
     */
    static PyDict withOptions(PyDict earlier, PyDict later) {
        PyDict kept = new PyDict().putAll(earlier);
        PyDict added = new PyDict().putAll(later);
        TracedValue replicas = later.given(REPLICAS);
        boolean wasAuto = earlier.get(REPLICAS) != null
                && requireNonNull(earlier.get(REPLICAS)).is(AUTO);
        if (replicas == null) {
            added.entries.remove(REPLICAS);
        }
        if (replicas != null && replicas.is(AUTO)) {
            kept.entries.remove(SCALING);
        } else if (later.get(SCALING) != null) {
            if (wasAuto) {
                kept.entries.remove(REPLICAS);
            }
        } else if (replicas != null && replicas.doubt() != null && earlier.given(SCALING) != null) {
            // The unknown `num_replicas` may be "auto", which would replace the earlier `autoscaling_config`.
            kept.put(SCALING, requireNonNull(earlier.get(SCALING)).or(replicas.doubt()));
        } else if (wasAuto) {
            added.entries.remove(REPLICAS);
        }
        return TaskAndActorModel.overlay(kept, added);
    }

    static RayRequest request(RayApiModel ray, PyDict options, String name, RayServeModel.Graph graph, SyntaxNode at) {
        DocumentValue overrides = graph.config() == null
                ? null
                : graph.config().itemsAt("deployments").stream()
                        .filter(entry -> entry.require("name").text().equals(name))
                        .findFirst()
                        .orElse(null);
        ray.unmodelled.checkArguments(
                ray.unmodelled.withoutRemoved(
                        ray.unmodelled.withoutRemoved(options, 2038, "route_prefix"), 2030, "max_concurrent_queries"),
                WorkloadKinds.SERVE.configKeys(),
                "ray.serve.deployment");
        PyDict arguments = ray.frozen(options.pick(WorkloadKinds.SERVE.configKeys()), at);
        if (overrides != null && (overrides.has(REPLICAS) || overrides.has(SCALING))) {
            spellOutAuto(arguments, at);
        }
        arguments.entries.keySet().removeIf(key -> overrides != null && overrides.entry(key.toString()) != null);
        // An autoscaling_config set earlier stays in force when a later `.options()` call or the Serve config file sets
        // num_replicas, so that number is dropped.
        boolean scales = arguments.get(SCALING) != null || (overrides != null && overrides.has(SCALING));
        TracedValue replicas = arguments.get(REPLICAS);
        if (scales && replicas != null && !replicas.is("auto") && !sameCall(options, overrides)) {
            arguments.entries.remove(REPLICAS);
        }
        TracedValue actor = arguments.get(ACTOR);
        if (actor != null && actor.value() instanceof PyDict own) {
            Lists.first(
                            ONLY_OF_DEPLOYMENT,
                            key -> own.entries.containsKey(key)
                                    && requireNonNull(own.entries.get(key)).certain())
                    .ifPresent(key -> ray.refuse(
                            requireNonNull(own.entries.get(key)).key(),
                            "Serve refuses " + code(key) + " in " + code(ACTOR)
                                    + ". Give it to the deployment itself."));
            ray.unmodelled.checkArguments(own, PlacementArgumentNames.OF_TASK_OR_ACTOR, "ray.remote");
            arguments.entries.put(
                    ACTOR,
                    new PyDict.Entry(
                            new TracedValue(own.pick(PlacementArgumentNames.OF_TASK_OR_ACTOR), actor.at()),
                            requireNonNull(arguments.entries.get(ACTOR)).key()));
        }
        RayRequest request = new RayRequest("serve_deployment", name, arguments, at);
        request.overrides = overrides;
        boolean ignoresNumber = arguments.get(SCALING) != null
                && overrides != null
                && overrides.has(REPLICAS)
                && !"auto".equals(overrides.textAt(REPLICAS));
        request.reader = item -> {
            PythonValueEditor text = new PythonValueEditor(
                    new PyDict.Entry(new TracedValue(arguments, at), at), overrides, ray.requests.modules);
            List<DocumentValue> entries = new ArrayList<>(item.entries());
            entries.removeIf(entry -> ignoresNumber && entry.key().equals(REPLICAS));
            if (!item.has(ACTOR)) {
                entries.add(0, text.mapping(ACTOR, List.of()));
            }
            return List.of(WorkloadKinds.SERVE.fromConfig(
                    ServeDeploymentKindCodec.deployment(text.mapping(null, entries), graph.name(), name, true),
                    FieldsWithUnknownValues.NONE,
                    item));
        };
        return request;
    }

    /**
     * Expands {@code num_replicas="auto"} into the equivalent {@code autoscaling_config}, so that a Serve config file
     * overrides it as it would an explicit one.
     */
    private static void spellOutAuto(PyDict arguments, SyntaxNode at) {
        TracedValue replicas = arguments.get(REPLICAS);
        if (replicas == null || !replicas.is(AUTO)) {
            return;
        }
        PyDict scaling = new PyDict()
                .put("max_replicas", TracedValue.of((long) ServeDeploymentKindCodec.AUTO_MAXIMUM, at.fixed()));
        Optional.ofNullable(arguments.get(SCALING)).map(RayApiModel::entries).ifPresent(scaling::putAll);
        arguments.entries.remove(REPLICAS);
        arguments.put(SCALING, new TracedValue(scaling, at.fixed()));
    }

    /** Returns whether one call gives both {@code num_replicas} and {@code autoscaling_config}, which Serve refuses. */
    private static boolean sameCall(PyDict options, @Nullable DocumentValue overrides) {
        PyDict.Entry scaling = options.entries.get(SCALING);
        return (overrides == null || !overrides.has(SCALING))
                && scaling != null
                && scaling.key() instanceof SyntaxNode one
                && requireNonNull(options.entries.get(REPLICAS)).key() instanceof SyntaxNode other
                && Objects.equals(one.parent, other.parent);
    }
}

package dev.berth.engine.format;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.source.Limits;
import dev.berth.engine.source.Value;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.Strategy;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one Serve deployment's options, in a scenario or a config file. */
final class ServeReader {
    static final String BUNDLES = "placement_group_bundles";
    static final String STRATEGY = "placement_group_strategy";
    static final String SELECTORS = "placement_group_bundle_label_selector";
    static final String FALLBACKS = "placement_group_fallback_strategy";
    static final List<String> KEYS = List.of(
            "num_replicas",
            "autoscaling_config",
            "ray_actor_options",
            "max_replicas_per_node",
            BUNDLES,
            STRATEGY,
            SELECTORS,
            FALLBACKS);
    private static final int AUTO_MAXIMUM = 100;

    private ServeReader() {}

    /** @param overridesCode true for a config file, whose gaps the code may fill and whose unknown keys Ray drops */
    static ServeDeployment deployment(Value options, @Nullable String application, String name, boolean overridesCode) {
        ActorOptions actor = actorOptions(options, overridesCode);
        Value cap = options.get("max_replicas_per_node");
        Value bundles = options.get(BUNDLES);
        List<Gang> groups = List.of();
        if (bundles == null) {
            for (String key : overridesCode ? List.of(SELECTORS, FALLBACKS) : List.of(STRATEGY, SELECTORS, FALLBACKS)) {
                if (options.has(key)) {
                    throw options.require(key).refuse("Ray refuses `" + key + "` without `" + BUNDLES + "`.");
                }
            }
        } else if (cap != null) {
            throw cap.refuse("Ray refuses `max_replicas_per_node` together with `" + BUNDLES + "`.");
        } else {
            groups = RequestReader.withFallbacks(
                    bundles,
                    options.get(SELECTORS),
                    RequestReader.strategy(options.get(STRATEGY), Strategy.PACK),
                    true,
                    options.itemsAt(FALLBACKS));
            if (overridesCode && !options.has("ray_actor_options")) {
                actor = new ActorOptions(
                        Math.min(1, groups.get(0).bundles().get(0).resources().get(Resources.CPU)),
                        null,
                        null,
                        null,
                        null,
                        Selector.ANY,
                        List.of());
            }
            for (Gang group : groups) {
                checkActorFits(bundles, actor, group);
            }
        }
        return counted(
                options,
                new ServeDeployment(
                        application, name, 1, null, actor, cap == null ? null : (int) cap.whole(1, 100), groups));
    }

    static ActorOptions actorOptions(Value options, boolean overridesCode) {
        Value actor = options.get("ray_actor_options");
        if (actor == null) {
            return ActorOptions.NONE;
        }
        if (!overridesCode) {
            actor.allowOnly(Stream.concat(RequestReader.ACTOR_KEYS.stream(), Stream.of("runtime_env"))
                    .toList());
        }
        RequestReader.refuseBuiltIns(actor.get("resources"), "");
        return RequestReader.actorOptions(actor);
    }

    /** The deployment with the replica count that these options give it. */
    static ServeDeployment counted(Value options, ServeDeployment deployment) {
        Value replicas = options.get("num_replicas");
        Value config = options.get("autoscaling_config");
        boolean auto = replicas != null && replicas.text().equals("auto");
        if (config == null) {
            return auto
                    ? deployment.withReplicas(1, new ServeDeployment.Range(1, AUTO_MAXIMUM))
                    : deployment.withReplicas(options.wholeAt("num_replicas", 1, Limits.UNITS, 1), null);
        }
        if (replicas != null && !auto) {
            throw replicas.refuse(
                    "Ray refuses a number in `num_replicas` beside `autoscaling_config`. Remove one, or write `num_replicas: auto`.");
        }
        int min = config.wholeAt("min_replicas", 0, Limits.UNITS, 1);
        int max = config.wholeAt("max_replicas", 1, Integer.MAX_VALUE, auto ? AUTO_MAXIMUM : 1);
        if (max < min) {
            throw config.nearest("max_replicas")
                    .refuse("`max_replicas` is " + max + ", which is below `min_replicas`, " + min + ".");
        }
        return deployment.withReplicas(
                config.wholeAt("initial_replicas", min, Math.min(max, Limits.UNITS), min),
                new ServeDeployment.Range(min, max));
    }

    private static void checkActorFits(Value at, ActorOptions actor, Gang group) {
        Resources all = actor.asked(1);
        Resources early = all.filter((name, amount) ->
                !name.equals(Resources.MEMORY) && !name.equals(Resources.ACCELERATOR_PREFIX + actor.acceleratorType()));
        if (!group.bundles().get(0).resources().covers(early)) {
            throw at.refuse("The replica's own actor needs " + early + ", which must fit in the first bundle ("
                    + group.bundles().get(0).resources() + "). Enlarge it, or lower `ray_actor_options`.");
        }
        if (group.bundles().stream().noneMatch(bundle -> bundle.resources().covers(all))) {
            throw at.refuse("The replica's own actor needs " + all + ", which no bundle covers.");
        }
    }
}

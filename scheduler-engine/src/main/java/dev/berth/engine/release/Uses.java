package dev.berth.engine.release;

import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Labels;
import dev.berth.engine.tpu.Feature;
import dev.berth.engine.tpu.Generation;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.tpu.SliceShape;
import dev.berth.engine.workload.ActorOptions;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.Job;
import dev.berth.engine.workload.PlacementGroup;
import dev.berth.engine.workload.Remote;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.ServeDeployment;
import dev.berth.engine.workload.SliceReservation;
import dev.berth.engine.workload.Spec;
import dev.berth.engine.workload.Strategy;
import dev.berth.engine.workload.Subslice;
import dev.berth.engine.workload.Train;
import dev.berth.engine.workload.Workload;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The features that a workload's arguments use. */
public final class Uses {
    private static final Set<String> RACK_GPUS = Set.of("GB200", "GB300");

    private Uses() {}

    /** Whether the release raises an error, so that the work never reaches the scheduler. What a cluster has, it took. */
    public static boolean isRefused(RayRules rules, Workload workload) {
        if (workload.live()) {
            return false;
        }
        for (Feature feature : of(rules, workload.spec())) {
            if (feature.before() == Feature.Before.REFUSED && !rules.has(feature)) {
                return true;
            }
        }
        return mixesRackGpus(rules, workload);
    }

    /** Where one bundle selects exactly GB200 or GB300, Ray wants all to. */
    public static boolean mixesRackGpus(RayRules rules, Workload workload) {
        if (!rules.has(Feature.GPU_DOMAINS) || !(workload.demand() instanceof Demand.Gangs gangs)) {
            return false;
        }
        Set<String> types = gangs.primary().bundles().stream()
                .map(bundle -> bundle.selector().toMap().getOrDefault(Labels.ACCELERATOR_TYPE, ""))
                .collect(Collectors.toSet());
        return types.size() > 1 && !Collections.disjoint(types, RACK_GPUS);
    }

    static boolean selectsRackGpus(Gang gang) {
        return gang.bundles().stream()
                .limit(1)
                .flatMap(bundle -> bundle.selector().clauses().stream())
                .anyMatch(clause -> clause.key().equals(Labels.ACCELERATOR_TYPE)
                        && !clause.negated()
                        && !Collections.disjoint(clause.values(), RACK_GPUS));
    }

    public static Set<Feature> of(RayRules rules, Spec spec) {
        Set<Feature> used = EnumSet.noneOf(Feature.class);
        BiConsumer<Feature, Boolean> note = (feature, uses) -> {
            if (uses) {
                used.add(feature);
            }
        };
        if (spec instanceof Remote remote) {
            note.accept(Feature.SELECTORS, !remote.options().selector().isEmpty());
            note.accept(Feature.FALLBACKS, !remote.options().fallbacks().isEmpty());
        } else if (spec instanceof Job job) {
            note.accept(Feature.JOB_SELECTORS, !job.options().selector().isEmpty());
        } else if (spec instanceof PlacementGroup group) {
            Gang first = group.choices().get(0);
            note.accept(Feature.SELECTORS, first.hasSelectors());
            note.accept(
                    Feature.STRICT_PACK_SELECTORS, first.strategy() == Strategy.STRICT_PACK && first.hasSelectors());
            note.accept(Feature.TOPOLOGY_STRATEGY, group.byTopology());
        } else if (spec instanceof ResourceRequest request) {
            note.accept(Feature.REQUEST_SELECTORS, new Gang(request.bundles(), Strategy.PACK).hasSelectors());
        } else if (spec instanceof ServeDeployment deployment) {
            ActorOptions actor = deployment.options();
            note.accept(
                    Feature.SERVE_SELECTORS,
                    !actor.selector().isEmpty()
                            || !actor.fallbacks().isEmpty()
                            || deployment.groups().stream().anyMatch(Gang::hasSelectors));
            note.accept(Feature.SERVE_GANGS, deployment.gang() != null);
            note.accept(
                    Feature.GANGS_FROM_ZERO,
                    rules.has(Feature.SERVE_GANGS)
                            && deployment.gang() != null
                            && deployment.autoscaling() != null
                            && deployment.autoscaling().min() == 0);
        } else if (spec instanceof Train train) {
            boolean selects = train.selectors().stream().anyMatch(selector -> !selector.isEmpty());
            note.accept(Feature.TRAIN_SELECTORS, selects);
            note.accept(Feature.STRICT_PACK_SELECTORS, selects && train.strategy() == Strategy.STRICT_PACK);
            note.accept(Feature.ELASTIC_TRAIN, train.mostWorkers() != null);
            hostSize(train.slice(), train.perWorker()).ifPresent(used::add);
        } else if (spec instanceof SliceReservation slice) {
            note.accept(Feature.SLICE_BUNDLES, slice.perBundle() != null);
            note.accept(Feature.CHIPS_PER_VM, slice.chipsPerVm() != null);
            note.accept(Feature.SLICE_OPTIONS, slice.perChip() != null || slice.groupPerSlice());
            hostSize(slice.chipsPerVm() == null ? slice.shape() : null, slice.perBundle())
                    .ifPresent(used::add);
        }
        note.accept(Feature.SUBSLICES, spec instanceof Subslice);
        note.accept(Feature.HEADLESS_HOST, isSingleHost(spec));
        return used;
    }

    static boolean isSingleHost(Spec spec) {
        return spec instanceof SliceReservation slice
                && slice.shape().topology().chips() <= requireNonNullElse(slice.chipsPerVm(), slice.hostChips());
    }

    private static Optional<Feature> hostSize(@Nullable SliceShape shape, @Nullable Resources given) {
        if (shape == null
                || (given != null && given.names(Resources.TPU))
                || RayRules.RECORDED.chipsPerHost(shape) != 8
                || shape.realChipsPerHost() == 8) {
            return Optional.empty();
        }
        return Optional.of(shape.generation() == Generation.V6E ? Feature.V6E_HOSTS : Feature.V5E_HOSTS);
    }
}

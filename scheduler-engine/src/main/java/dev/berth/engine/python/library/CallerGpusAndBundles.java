package dev.berth.engine.python.library;

import static dev.berth.engine.wording.Words.code;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.python.ray.RayApiModel;
import dev.berth.engine.python.request.RayRequest;
import dev.berth.engine.python.request.RequestToWorkloadConverter;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.Demand;
import dev.berth.engine.workload.Workload;
import java.util.List;

/** What Ray has given the process that calls a library: its own GPUs, and the bundles of its placement group. */
final class CallerGpusAndBundles {
    private final RayApiModel ray;
    private final SyntaxNode site;

    CallerGpusAndBundles(RayApiModel ray, SyntaxNode site) {
        this.ray = ray;
        this.site = site;
    }

    /**
     * Returns the {@code process} variable that expressions in a YAML library model can use, with the attributes
     * {@code gpus}, {@code bundles}, {@code ray_release} and {@code cluster_has_no_gpu}.
     */
    TracedValue asValue() {
        PyDict process = ray.interpreter.dict("process");
        process.put("gpus", gpus())
                .put("bundles", bundles())
                .put("ray_release", TracedValue.of((long) ray.rules.number(), site.fixed()))
                .put("cluster_has_no_gpu", TracedValue.of(ray.cluster.surelyHasNoGpu(), site.fixed()));
        return new TracedValue(process, site.fixed());
    }

    /**
     * Returns how many GPUs Ray makes visible to the calling process. Returns {@code None} for a driver that requested
     * no resources, which sees all GPUs of its machine.
     */
    TracedValue gpus() {
        TracedValue unknown = TracedValue.unknown("the resources of the process that makes this call", site);
        if (ray.isInDriver()) {
            Resources given = ray.requests.driverResources;
            return given == null || given.isEmpty() ? TracedValue.none(site.fixed()) : devices(given);
        }
        RayRequest owner = ray.processOwner();
        if (owner == null) {
            return unknown;
        }
        if (owner.isCounted()) {
            return gpusOfTaskOrActor(owner.arguments);
        }
        Demand demand = RequestToWorkloadConverter.known(owner, ray.rules)
                .map(Workload::demand)
                .orElse(null);
        if (demand instanceof Demand.PlacementGroups groups) {
            Demand.TasksOrActors replica = groups.actor();
            return devices(
                    replica != null
                            ? replica.resources()
                            : groups.primary().bundles().get(0).resources());
        }
        return demand instanceof Demand.TasksOrActors singles ? devices(singles.resources()) : unknown;
    }

    private TracedValue gpusOfTaskOrActor(PyDict options) {
        TracedValue gpus = options.get("num_gpus");
        if (gpus == null) {
            TracedValue others = options.get("resources");
            PyDict named = others == null ? new PyDict() : others.dict();
            boolean hasNoDevice = named != null
                    && named.open == null
                    && Resources.DEVICES.stream().noneMatch(named.entries::containsKey);
            return hasNoDevice ? TracedValue.of(0L, site.fixed()).or(options.open) : otherDevices();
        }
        Double amount = gpus.number();
        return amount == null
                ? gpus.whyUnsure().spread()
                : TracedValue.of((long) Math.ceil(amount), gpus.at().fixed());
    }

    /** Returns the number of visible GPUs, rounded up because a fractional {@code num_gpus} makes the whole device visible. */
    private TracedValue devices(Resources held) {
        if (held.get(Resources.GPU) == 0 && Resources.DEVICES.stream().anyMatch(device -> held.get(device) > 0)) {
            return otherDevices();
        }
        return TracedValue.of((long) Math.ceil(held.get(Resources.GPU)), site.fixed());
    }

    private TracedValue otherDevices() {
        return TracedValue.unknown("accelerators that may not be GPUs", site);
    }

    /** Returns the bundles of the process's placement group, or {@code None} outside of one. */
    private TracedValue bundles() {
        RayRequest group = ray.current;
        if (group == null) {
            RayRequest owner = ray.processOwner();
            boolean mayHaveGroup =
                    !ray.isInDriver() && (owner == null || owner.arguments.open != null || hasUnknownStrategy(owner));
            return mayHaveGroup
                    ? TracedValue.unknown("whether this process is in a placement group", site)
                    : TracedValue.none(site.fixed());
        }
        List<Resources> bundles = RequestToWorkloadConverter.known(group, ray.rules)
                .map(Workload::bundles)
                .orElse(List.of());
        if (bundles.isEmpty()) {
            return TracedValue.unknown("the bundles of " + code(group.name), group.at);
        }
        return ray.interpreter.list(Lists.map(bundles, this::asDict), null, site.fixed());
    }

    private static boolean hasUnknownStrategy(RayRequest owner) {
        TracedValue strategy = owner.arguments.get("scheduling_strategy");
        return strategy != null && strategy.doubt() != null;
    }

    private TracedValue asDict(Resources bundle) {
        PyDict amounts = ray.interpreter.dict("");
        bundle.amounts()
                .forEach((name, amount) -> amounts.put(name, TracedValue.of(amount.doubleValue(), site.fixed())));
        return new TracedValue(amounts, site.fixed());
    }

    /**
     * Whether the process may see GPUs that Ray did not assign, because a {@code RAY_EXPERIMENTAL_NOSET_*} variable is
     * set, or the code mentions a variable like {@code CUDA_VISIBLE_DEVICES}.
     */
    boolean maySeeOtherGpus() {
        return ray.interpreter.environment.entries.keySet().stream()
                        .anyMatch(name -> name.toString().endsWith("_VISIBLE_DEVICES")
                                && name.toString().contains("NOSET"))
                || ray.requests.modules.stream()
                        .anyMatch(module -> module.text().contains("_VISIBLE_DEVICES"));
    }
}

package dev.berth.engine.format.kind;

import dev.berth.engine.format.tree.Fields;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.source.Field;
import dev.berth.engine.source.Limits;
import dev.berth.engine.tpu.RayRules;
import dev.berth.engine.workload.Gang;
import dev.berth.engine.workload.ResourceRequest;
import dev.berth.engine.workload.Strategy;
import java.util.List;

/** A call of {@code request_resources}. */
final class RequestKind extends Kind<ResourceRequest> {
    private static final String SELECTORS = "bundle_label_selectors";

    RequestKind() {
        super(
                "request_resources",
                ResourceRequest.class,
                List.of(
                        Key.whole("num_cpus", 0),
                        Key.of("bundles", Key.BUNDLES),
                        Key.of(SELECTORS, Key.SELECTORS).as(Field.BUNDLE_LABEL_SELECTOR)));
    }

    @Override
    ResourceRequest spec(Value item, RayRules rules) {
        Value bundles = item.get("bundles");
        Value selectors = item.get(SELECTORS);
        if (bundles == null && selectors != null) {
            throw selectors.refuse("Ray refuses `bundle_label_selectors` without `bundles`.");
        }
        item.itemsAt("bundles").forEach(bundle -> bundle.entries().forEach(amount -> amount.whole(0, Long.MAX_VALUE)));
        return new ResourceRequest(
                item.wholeAt("num_cpus", 0, Limits.UNITS, 0),
                bundles == null ? List.of() : RequestReader.bundles(bundles, selectors, false));
    }

    @Override
    Fields write(ResourceRequest request) {
        Gang all = new Gang(request.bundles(), Strategy.PACK);
        return new Fields()
                .putIf(request.cpus() > 0, "num_cpus", request.cpus())
                .putSome("bundles", Arguments.bundles(all))
                .putIf(all.hasSelectors(), SELECTORS, Arguments.selectors(all));
    }

    @Override
    String python(String name, ResourceRequest request, PythonWriter python) {
        python.need("from ray.autoscaler.sdk import request_resources");
        return PythonWriter.call(id(), write(request));
    }
}

package dev.berth.engine.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Scenarios;
import dev.berth.engine.cluster.RayNode;
import dev.berth.engine.cluster.Resources;
import dev.berth.engine.label.Selector;
import dev.berth.engine.workload.Bundle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fleets and requests for the placement tests, from short texts. */
final class Fleets {
    private Fleets() {}

    /** Reads nodes from their fields in a scenario, such as {@code resources: {CPU: 4}}. Their ids are n0, n1 and so on. */
    static List<RayNode> nodes(String... fields) {
        String nodes = IntStream.range(0, fields.length)
                .mapToObj(number -> "{id: n" + number + ", " + fields[number] + "}")
                .collect(Collectors.joining(", "));
        return Scenarios.read("cluster: {nodes: [" + nodes + "]}").cluster().nodes();
    }

    static Fleet fleet(String... fields) {
        return new Fleet(nodes(fields), Set.of());
    }

    /** Reads amounts such as {@code CPU=2 GPU=0.5}. */
    static Resources resources(String text) {
        Map<String, Double> amounts = new HashMap<>();
        for (String amount : text.split(" ", -1)) {
            String[] nameAndNumber = amount.split("=", -1);
            amounts.put(nameAndNumber[0], Double.valueOf(nameAndNumber[1]));
        }
        return new Resources(amounts);
    }

    static Bundle bundle(String amounts) {
        return new Bundle(resources(amounts), Selector.ANY);
    }

    static Bundle bundle(String amounts, String zone) {
        return new Bundle(resources(amounts), Selector.of("zone", zone));
    }

    /** Allocates each request in turn on a node, which must be able to supply it. */
    static void take(Fleet fleet, int node, String... requests) {
        for (String request : requests) {
            assertThat(fleet.check(node, bundle(request))).isEmpty();
            assertThat(fleet.take(node, fleet.amounts(resources(request)))).isNull();
        }
    }
}

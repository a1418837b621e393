package dev.berth.engine.placement;

import dev.berth.engine.cluster.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Interns resource names as integer ids. Ray's implicit resources, of which every node has 1, get negative ids. */
final class ResourceIds {
    static final int CPU = 0;
    static final int MEMORY = 1;
    static final int OBJECT_STORE = 2;
    static final int GPU = 3;
    private static final List<String> POOLED = List.of(Resources.CPU, Resources.MEMORY, Resources.OBJECT_STORE);

    private final Map<String, Integer> ids = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final Map<Resources, FixedPointAmounts> interned = new HashMap<>();

    ResourceIds() {
        POOLED.forEach(this::id);
        Resources.DEVICES.forEach(this::id);
    }

    /** Returns an independent table that gives the same ids to the names seen so far. */
    ResourceIds copy() {
        ResourceIds copy = new ResourceIds();
        names.forEach(copy::id);
        return copy;
    }

    static boolean isDevice(int id) {
        return id >= GPU && id < GPU + Resources.DEVICES.size();
    }

    int id(String name) {
        return ids.computeIfAbsent(name, added -> {
            names.add(added);
            return added.startsWith(Resources.IMPLICIT_PREFIX) ? -names.size() : names.size() - 1;
        });
    }

    String name(int id) {
        return names.get(id < 0 ? -id - 1 : id);
    }

    /** Returns the interned fixed-point form of these resources, omitting zero amounts. */
    FixedPointAmounts amounts(Resources resources) {
        return interned.computeIfAbsent(resources, added -> {
            List<String> present = added.amounts().keySet().stream()
                    .filter(name -> Resources.toFixedPoint(added.get(name)) > 0)
                    .sorted()
                    .toList();
            return new FixedPointAmounts(
                    present.stream().mapToInt(this::id).toArray(),
                    present.stream()
                            .mapToLong(name -> Resources.toFixedPoint(added.get(name)))
                            .toArray());
        });
    }
}

package dev.berth.views.topology;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.TpuSlice;
import dev.berth.engine.collect.Lists;
import dev.berth.engine.tpu.TpuTopology;
import dev.berth.engine.wording.Words;
import dev.berth.views.model.NodeSummary;
import dev.berth.views.model.ShownPlan;
import dev.berth.views.picture.ResourceGauge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A slice in its nominal arrangement: Ray gives no chip coordinates, so hosts are laid out in the order of their worker ids.
 *
 * @param hostX the chips of one host along x; a host is one layer thick
 */
public record SliceModel(TpuSlice slice, TpuTopology topology, int hostX, int hostY, List<Host> hosts, State state) {
    /** What an operator who looks for a slice needs to know of it. */
    public enum State {
        FREE("free"),
        CLAIMED("claimed"),
        PARTLY_HELD("partly held"),
        FULL("full"),
        BROKEN("broken"),
        UNKNOWN("unknown"),
        ENDS("ends");

        final String phrase;

        State(String phrase) {
            this.phrase = phrase;
        }
    }

    /** A place for a host, at its first chip; {@code card} is null if no host is there. */
    public record Host(
            int place, int x, int y, int z, @Nullable NodeSummary card, ResourceGauge chips) {
        public boolean isHole() {
            return card == null || !card.stays();
        }

        /** The worker id that is there, or should be. */
        String label() {
            int id = card == null ? place : TpuSlice.workerId(card.node());
            return id < 0 ? "?" : String.valueOf(id);
        }
    }

    /** The host that is linked to another along an axis, in the direction of {@code step}. */
    public record Link(int axis, int step, boolean wraps, Host to) {}

    private static final ResourceGauge NO_CHIPS = new ResourceGauge(Resources.TPU, 0, 0, true, List.of());

    public static SliceModel of(ShownPlan result, TpuSlice slice) {
        int chips = Math.max(1, slice.chipsPerHost());
        TpuTopology topology = slice.topology()
                .filter(known -> known.length(0) * known.length(1) % chips == 0)
                .filter(known -> known.chips() / chips >= slice.hosts().size())
                .orElse(new TpuTopology(List.of(chips, slice.hosts().size())));
        int hostX = IntStream.rangeClosed(1, chips)
                .filter(x -> chips % x == 0 && topology.length(0) % x == 0 && topology.length(1) % (chips / x) == 0)
                .boxed()
                .min(Comparator.comparingInt(x -> Math.abs(x - chips / x)))
                .orElse(chips);
        int hostY = chips / hostX;
        int across = Math.max(1, topology.length(0) / hostX);
        int down = Math.max(1, topology.length(1) / hostY);
        int count = topology.chips() / chips;
        List<NodeSummary> cards =
                Lists.map(slice.hosts(), host -> result.card(host.id()).orElseThrow());
        Map<Integer, NodeSummary> byPlace = new HashMap<>();
        Deque<NodeSummary> strays = new ArrayDeque<>();
        for (NodeSummary card : cards) {
            int id = TpuSlice.workerId(card.node());
            if (id < 0 || id >= count || byPlace.putIfAbsent(id, card) != null) {
                strays.add(card);
            }
        }
        List<Host> places = new ArrayList<>();
        for (int place = 0; place < count; place++) {
            NodeSummary card = byPlace.containsKey(place) ? byPlace.get(place) : strays.poll();
            places.add(new Host(
                    place,
                    (place % across) * hostX,
                    (place / across % down) * hostY,
                    place / (across * down),
                    card,
                    card == null ? NO_CHIPS : ResourceGauge.of(card, Resources.TPU)));
        }
        return new SliceModel(
                slice, topology, hostX, hostY, places, stateOf(slice, Lists.filter(cards, NodeSummary::stays)));
    }

    private static State stateOf(TpuSlice slice, List<NodeSummary> staying) {
        double used =
                staying.stream().mapToDouble(card -> card.used(Resources.TPU)).sum();
        double all = staying.stream()
                .mapToDouble(card -> card.node().resources().get(Resources.TPU))
                .sum();
        if (staying.size() < slice.hostsNeeded()) {
            return staying.isEmpty() ? State.ENDS : State.BROKEN;
        }
        if (!staying.stream().allMatch(NodeSummary::isUsageKnown)) {
            return State.UNKNOWN;
        }
        if (used > 0) {
            return used < all ? State.PARTLY_HELD : State.FULL;
        }
        return staying.stream().anyMatch(NodeSummary::isClaimed) ? State.CLAIMED : State.FREE;
    }

    public String name() {
        return slice.name();
    }

    public boolean wraps(int axis) {
        return slice.shape()
                .filter(shape -> shape.topology().equals(topology)
                        && axis < topology.axes().size()
                        && shape.wraps(axis))
                .isPresent();
    }

    /** How many hosts stand along an axis. */
    int hostsAlong(int axis) {
        return topology.length(axis) / (axis == 0 ? hostX : axis == 1 ? hostY : 1);
    }

    /** The next place along an axis; null at the slice's edge. */
    @Nullable
    Host beside(Host host, int axis, int step) {
        int at = host.place / stride(axis) % hostsAlong(axis) + step;
        return at < 0 || at >= hostsAlong(axis) ? null : hosts.get(host.place + step * stride(axis));
    }

    private int stride(int axis) {
        return axis == 0 ? 1 : axis == 1 ? hostsAlong(0) : hostsAlong(0) * hostsAlong(1);
    }

    public List<Link> links(Host host) {
        List<Link> links = new ArrayList<>();
        for (int axis = 0; axis < 3; axis++) {
            for (int step = -1; step <= 1; step += 2) {
                Host next = beside(host, axis, step);
                if (next != null) {
                    links.add(new Link(axis, step, false, next));
                } else if (wraps(axis)) {
                    links.add(new Link(
                            axis, step, true, hosts.get(host.place - step * stride(axis) * (hostsAlong(axis) - 1))));
                }
            }
        }
        return links;
    }

    public String describe(Host host) {
        if (host.card == null) {
            return "worker " + host.label() + " is missing";
        }
        List<String> linked = Lists.map(
                links(host),
                link -> link.to.label() + (link.to.isHole() ? " (missing)" : link.wraps ? " (around)" : ""));
        return "worker " + host.label() + " · " + host.card.describe()
                + (linked.isEmpty() ? "" : " · linked to " + Words.list(linked, 6));
    }

    public List<NodeSummary> cards() {
        return hosts.stream().flatMap(host -> Stream.ofNullable(host.card)).toList();
    }

    boolean isLaunched() {
        return hosts.stream().allMatch(host -> host.card != null && host.card.state() == NodeSummary.State.LAUNCHED);
    }

    boolean holds(@Nullable String workload) {
        return workload != null && hosts.stream().anyMatch(host -> host.card != null && host.card.holds(workload));
    }

    public String caption() {
        long missing = state == State.ENDS
                ? 0
                : slice.hostsNeeded()
                        - hosts.stream().filter(host -> !host.isHole()).count();
        Map<String, Double> held = new LinkedHashMap<>();
        for (Host host : hosts) {
            host.chips.shares().stream()
                    .filter(share -> share.holder() != null || host.chips.known())
                    .forEach(share -> held.merge(
                            share.holder() == null
                                    ? "other work"
                                    : share.holder().name(),
                            share.to() - share.from(),
                            Double::sum));
        }
        List<String> shares = Lists.map(
                held.entrySet(),
                entry -> entry.getKey() + " holds " + Resources.format(Resources.TPU, entry.getValue()));
        String use = state == State.FULL && held.size() == 1
                ? "held whole by " + held.keySet().iterator().next()
                : state == State.CLAIMED
                        ? "claimed by a reservation that holds no chip"
                        : hosts.stream().anyMatch(host -> !host.chips.known())
                                ? "usage unknown" + (held.isEmpty() ? "" : ", but " + Words.list(shares, 3))
                                : held.isEmpty() ? state.phrase : Words.list(shares, 3);
        return slice.shapeName() + " · " + Words.count(topology.chips(), "chip") + " on "
                + Words.count(hosts.size(), "host") + (missing > 0 ? ", " + missing + " missing" : "") + " · " + use
                + (isLaunched() ? " · to launch" : "");
    }
}

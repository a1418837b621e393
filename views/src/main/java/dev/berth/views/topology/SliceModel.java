package dev.berth.views.topology;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.cluster.Slice;
import dev.berth.engine.source.Lists;
import dev.berth.engine.source.Words;
import dev.berth.engine.tpu.Topology;
import dev.berth.views.model.NodeCard;
import dev.berth.views.model.Result;
import dev.berth.views.model.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A slice in its nominal arrangement: Ray gives no chip coordinates, so hosts are laid out in the order of their worker ids.
 *
 * @param hostX the chips of one host along x; a host is one layer thick
 */
public record SliceModel(Slice slice, Topology topology, int hostX, int hostY, List<Host> hosts) {
    /** A host's first chip; {@code card} is null for a hole. */
    public record Host(
            int workerId, int x, int y, int z, @Nullable NodeCard card) {}

    public static SliceModel of(Result result, Slice slice) {
        int chips = Math.max(1, slice.chipsPerHost());
        Topology topology = slice.topology()
                .filter(known -> known.length(0) * known.length(1) % chips == 0)
                .orElse(new Topology(List.of(chips * slice.hosts().size(), 1)));
        int hostX = IntStream.rangeClosed(1, chips)
                .filter(x -> chips % x == 0 && topology.length(0) % x == 0 && topology.length(1) % (chips / x) == 0)
                .boxed()
                .min(Comparator.comparingInt(x -> Math.abs(x - chips / x)))
                .orElse(chips);
        int hostY = chips / hostX;
        int across = Math.max(1, topology.length(0) / hostX);
        int down = Math.max(1, topology.length(1) / hostY);
        Map<Integer, NodeCard> byId = new HashMap<>();
        slice.hosts()
                .forEach(host -> byId.put(
                        Slice.workerId(host) < 0 ? byId.size() : Slice.workerId(host),
                        result.card(host.id()).orElseThrow()));
        List<Host> places = new ArrayList<>();
        for (int id = 0; id < topology.chips() / chips; id++) {
            places.add(new Host(
                    id, (id % across) * hostX, (id / across % down) * hostY, id / (across * down), byId.get(id)));
        }
        return new SliceModel(slice, topology, hostX, hostY, places);
    }

    /** The slice that the selection points at: a picked one, else the first of the picked workload, else the first. */
    public static Optional<Slice> chosen(Result result, Selection selection) {
        Optional<String> ofWorkload = result.plan()
                .outcome(selection.workload())
                .flatMap(outcome -> result.plan().slicesOf(outcome).stream().findFirst());
        String wanted = selection.slice() != null ? selection.slice() : ofWorkload.orElse("");
        return Lists.first(result.slices(), slice -> slice.name().equals(wanted));
    }

    public boolean wraps(int axis) {
        return slice.shape()
                .filter(shape -> axis < topology.axes().size() && shape.wraps(axis))
                .isPresent();
    }

    /** The workload that holds each chip of a host; empty for other work, null for a free chip. */
    public List<@Nullable String> holders(NodeCard card) {
        List<@Nullable String> holders = new ArrayList<>();
        card.tenants()
                .forEach(tenant -> holders.addAll(Collections.nCopies(
                        (int) Math.ceil(tenant.held().get(Resources.TPU)),
                        tenant.outcome().name())));
        while (holders.size() < hostX * hostY) {
            holders.add(holders.size() < card.used(Resources.TPU) ? "" : null);
        }
        return holders;
    }

    public List<NodeCard> cards() {
        return hosts.stream().flatMap(host -> Stream.ofNullable(host.card)).toList();
    }

    public String caption() {
        long missing = hosts.stream()
                .filter(host -> host.card == null || host.card.state() == NodeCard.State.ENDED)
                .count();
        Map<String, Long> held = cards().stream()
                .flatMap(card -> holders(card).stream())
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(
                        name -> name.isEmpty() ? "other work" : name, LinkedHashMap::new, Collectors.counting()));
        List<String> shares = Lists.map(held.entrySet(), entry -> entry.getKey() + " holds " + entry.getValue());
        String use = held.size() == 1 && held.containsValue((long) topology.chips())
                ? "held whole by " + held.keySet().iterator().next()
                : held.isEmpty() ? "free" : Words.list(shares, 3);
        return slice.shapeName() + " · " + Words.count(topology.chips(), "chip") + " on "
                + Words.count(hosts.size(), "host") + (missing > 0 ? ", " + missing + " missing" : "") + " · " + use;
    }
}

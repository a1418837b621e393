package dev.berth.views.picture;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.workload.Workload;
import dev.berth.views.state.planning.NodeSummary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds which part of one resource of a node. For devices, what is left of each is as the scheduler has it; which
 * workload sits on which is nominal, since Ray does not say.
 *
 * @param devices how many there are to draw; 0 for a plain amount. Device {@code n} spans {@code n} to {@code n + 1}
 * @param known false if what is not held by listed work may or may not be free
 */
public record ResourceGauge(String resource, double total, int devices, boolean known, List<Share> shares) {
    /** A stretch of the total; {@code holder} is null for work that the inputs do not list. */
    public record Share(@Nullable Workload holder, double from, double to) {}

    private record Piece(Workload holder, double size) {}

    private static final int MOST_DEVICES = 64;
    private static final double CRUMB = 0.5 / Resources.UNIT;

    public static ResourceGauge of(NodeSummary card, String resource) {
        double total = card.node().resources().get(resource);
        boolean devices = Resources.DEVICES.contains(resource) && total <= MOST_DEVICES && total == Math.rint(total);
        List<Share> shares = List.of();
        if (card.stays()) {
            shares = devices ? onDevices(card, resource) : inRow(card, resource);
        }
        return new ResourceGauge(resource, total, devices ? (int) total : 0, card.isUsageKnown(), shares);
    }

    private static List<Share> inRow(NodeSummary card, String resource) {
        List<Share> shares = new ArrayList<>();
        double used = card.used(resource);
        double at = 0;
        for (Plan.Tenant tenant : card.tenants()) {
            double to = Math.min(used, at + tenant.held().get(resource));
            if (to > at) {
                shares.add(new Share(tenant.outcome().workload(), at, to));
                at = to;
            }
        }
        if (used - at > CRUMB) {
            shares.add(new Share(null, at, used));
        }
        return shares;
    }

    /** Deals the tenants' pieces, largest first, onto the used part of each device. */
    private static List<Share> onDevices(NodeSummary card, String resource) {
        List<Double> partly = card.partlyFree().getOrDefault(resource, List.of());
        double onPartly = partly.stream().mapToDouble(left -> 1 - left).sum();
        int full = (int) Math.max(0, Math.round(card.used(resource) - onPartly));
        double[] used = new double[full + partly.size()];
        Arrays.setAll(used, device -> device < full ? 1 : 1 - partly.get(device - full));
        double[] dealt = new double[used.length];
        List<Share> shares = new ArrayList<>();
        for (Piece piece : pieces(card, resource)) {
            double left = piece.size;
            while (left > CRUMB) {
                int device = bestFor(left, used, dealt);
                if (device < 0) {
                    break;
                }
                double size = Math.min(left, used[device] - dealt[device]);
                shares.add(new Share(piece.holder, device + dealt[device], device + dealt[device] + size));
                dealt[device] += size;
                left -= size;
            }
        }
        for (int device = 0; device < used.length; device++) {
            if (used[device] - dealt[device] > CRUMB) {
                shares.add(new Share(null, device + dealt[device], device + used[device]));
            }
        }
        shares.sort(Comparator.comparingDouble(Share::from));
        return shares;
    }

    private static List<Piece> pieces(NodeSummary card, String resource) {
        List<Piece> pieces = new ArrayList<>();
        for (Plan.Tenant tenant : card.tenants()) {
            double held = tenant.held().get(resource);
            double each = held / tenant.units();
            // Tiny fractions are poured in together: one by one they would be too thin to see.
            double size = each >= 1 || each < 0.05 ? 1 : each;
            for (double left = held; left > CRUMB; left -= size) {
                pieces.add(new Piece(tenant.outcome().workload(), Math.min(size, left)));
            }
        }
        pieces.sort(Comparator.comparingDouble(piece -> -piece.size));
        return pieces;
    }

    /** The device that an amount fills exactly, else the one with the most room; -1 if none has any. */
    private static int bestFor(double amount, double[] used, double[] dealt) {
        int best = -1;
        double most = CRUMB;
        for (int device = 0; device < used.length; device++) {
            double room = used[device] - dealt[device];
            if (Math.abs(room - amount) < CRUMB) {
                return device;
            }
            if (room > most) {
                most = room;
                best = device;
            }
        }
        return best;
    }

    /** The first share on a device; null if it is untouched. */
    public @Nullable Share on(int device) {
        for (Share share : shares) {
            if (share.from < device + 1 - CRUMB && share.to > device + CRUMB) {
                return share;
            }
        }
        return null;
    }

    /** Whether nothing between two amounts is free or unknown. */
    boolean isTaken(double from, double to) {
        double taken = 0;
        for (Share share : shares) {
            taken += Math.max(0, Math.min(to, share.to) - Math.max(from, share.from));
        }
        return known && to > from && taken >= to - from - CRUMB;
    }
}

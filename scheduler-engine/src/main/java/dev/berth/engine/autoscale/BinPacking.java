package dev.berth.engine.autoscale;

import dev.berth.engine.autoscale.PendingDemand.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fits requests on a ledger's hosts and then on fresh nodes: fill every candidate greedily, keep the best, retire it,
 * and repeat. Equal hosts are one candidate, and a candidate is filled again only once too few of the requests that
 * it took remain. Nothing changes in the ledger until {@link #commit}.
 */
final class BinPacking {
    /** A filled node: an existing {@code host}, or -1 and the {@code type} to launch. */
    record Step(int host, int type, Fill fill, @Nullable Fill runnerUp) {}

    /** The requests that a node can take, in order, each with the rank of the selector that it matches. */
    private static final class Takers {
        int[] pairs = new int[4];
        int size;

        Takers add(int request, int rank) {
            if (size == pairs.length) {
                pairs = Arrays.copyOf(pairs, size * 2);
            }
            pairs[size++] = request;
            pairs[size++] = rank;
            return this;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Takers takers && Arrays.equals(pairs, takers.pairs) && size == takers.size;
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(pairs);
        }
    }

    private record Likeness(SchedulingNode slot, Takers takers) {}

    private static final class Candidate {
        final SchedulingNode slot;
        final Takers takers;
        final int type;
        final Deque<Integer> hosts = new ArrayDeque<>(2);
        /** Breaks ties: the first host's number, or a type's place in turn. */
        int position;

        long launchable;
        int priority;
        /** Takers before this are all used up. */
        int firstLive;

        @Nullable
        Fill current;

        Candidate(SchedulingNode slot, Takers takers, int type) {
            this.slot = slot;
            this.takers = takers;
            this.type = type;
        }
    }

    /** A candidate filled from what remained at one moment. */
    static final class Fill {
        private final Candidate candidate;
        private final Takers taken;
        final SchedulingNode slot;
        final UtilizationScore score;

        private Fill(Candidate candidate, SchedulingNode slot, Takers taken) {
            this.candidate = candidate;
            this.slot = slot;
            this.taken = taken;
            score = slot.score();
        }

        int type() {
            return candidate.type;
        }

        boolean sharesRequestWith(Fill other) {
            int theirs = 0;
            for (int at = 0; at < taken.size; at += 2) {
                while (theirs < other.taken.size && other.taken.pairs[theirs] < taken.pairs[at]) {
                    theirs += 2;
                }
                if (theirs < other.taken.size && other.taken.pairs[theirs] == taken.pairs[at]) {
                    return true;
                }
            }
            return false;
        }

        private boolean isCurrent() {
            return equals(candidate.current);
        }
    }

    private record Queued(Fill fill, int position) implements Comparable<Queued> {
        @Override
        public int compareTo(Queued other) {
            int order = other.fill.score.compareTo(fill.score);
            order = order != 0 ? order : Integer.compare(other.fill.candidate.priority, fill.candidate.priority);
            return order != 0 ? order : Integer.compare(position, other.position);
        }
    }

    private record Claim(Fill fill, int count) {}

    private final PackingLedger ledger;
    private final List<Request> requests;
    private final boolean onePerNode;
    private final List<PackingLedger.Reach> reaches = new ArrayList<>();
    private final int[] left;
    /** By request, the fills that count on it, the greediest first. */
    private final List<PriorityQueue<Claim>> claims = new ArrayList<>();

    private final PriorityQueue<Queued> queue = new PriorityQueue<>();
    private final List<Step> steps = new ArrayList<>();
    private long unplaced;

    BinPacking(PackingLedger ledger, List<Request> unsorted, boolean onePerNode) {
        this.ledger = ledger;
        this.onePerNode = onePerNode;
        requests = RequestOrder.largestFirst(unsorted);

        left = new int[requests.size()];
        for (int at = 0; at < left.length; at++) {
            reaches.add(ledger.reach(requests.get(at).shape()));
            left[at] = requests.get(at).count();
            unplaced += left[at];
            claims.add(new PriorityQueue<>((a, b) -> Integer.compare(b.count, a.count)));
        }
        drain(existingHosts(), Long.MAX_VALUE);
        if (unplaced > 0) {
            drain(freshNodes(), ledger.hosts.clusterRoom());
        }
    }

    boolean fitsAll() {
        return unplaced == 0;
    }

    List<Step> steps() {
        return steps;
    }

    Stream<Request> leftOver() {
        return IntStream.range(0, left.length).filter(at -> left[at] > 0).mapToObj(requests::get);
    }

    /** Gives each request that a fill took, unless it is marked in {@code seen}, and marks it. */
    void forEachNew(Fill fill, BitSet seen, Consumer<Request> action) {
        for (int at = 0; at < fill.taken.size; at += 2) {
            if (!seen.get(fill.taken.pairs[at])) {
                seen.set(fill.taken.pairs[at]);
                action.accept(requests.get(fill.taken.pairs[at]));
            }
        }
    }

    void commit() {
        steps.forEach(step -> ledger.set(step.host >= 0 ? step.host : ledger.hosts.plan(step.type), step.fill.slot));
    }

    private Collection<Candidate> existingHosts() {
        Map<Likeness, Candidate> alike = new LinkedHashMap<>();
        // Most groups are one request, and an array of all hosts for each of them would be quadratic.
        if (requests.size() == 1) {
            PackingLedger.Reach reach = reaches.get(0);
            reach.forEachHostWithRoom(host -> join(alike, host, new Takers().add(0, reach.rankOnHost(host))));
            return alike.values();
        }
        @Nullable Takers[] byHost = new Takers[ledger.hosts.size()];
        for (int at = 0; at < left.length; at++) {
            int request = at;
            PackingLedger.Reach reach = reaches.get(at);
            reach.forEachHostWithRoom(host -> {
                Takers takers = byHost[host];
                byHost[host] = (takers == null ? new Takers() : takers).add(request, reach.rankOnHost(host));
            });
        }
        for (int host = 0; host < byHost.length; host++) {
            Takers takers = byHost[host];
            if (takers != null) {
                join(alike, host, takers);
            }
        }
        return alike.values();
    }

    private void join(Map<Likeness, Candidate> alike, int host, Takers takers) {
        Candidate candidate = alike.computeIfAbsent(
                new Likeness(ledger.slot(host), takers), key -> new Candidate(key.slot, takers, -1));
        candidate.hosts.add(host);
        candidate.position = candidate.hosts.element();
    }

    private List<Candidate> freshNodes() {
        List<Candidate> candidates = new ArrayList<>();
        for (int type = 0; type < ledger.hosts.types().size(); type++) {
            Takers takers = new Takers();
            for (int at = 0; at < left.length; at++) {
                if (left[at] > 0 && reaches.get(at).rankOnType(type) >= 0) {
                    takers.add(at, reaches.get(at).rankOnType(type));
                }
            }
            if (takers.size > 0 && ledger.hosts.room(type) > 0) {
                Candidate candidate = new Candidate(ledger.hosts.fresh(type), takers, type);
                candidate.position = type;
                candidate.priority = ledger.hosts.priority(type);
                candidate.launchable = ledger.hosts.room(type);
                candidates.add(candidate);
            }
        }
        return candidates;
    }

    private void drain(Collection<Candidate> candidates, long mostSteps) {
        queue.clear();
        claims.forEach(PriorityQueue::clear);
        candidates.forEach(this::fill);
        for (long step = 0; step < mostSteps && unplaced > 0; step++) {
            Fill best = peek();
            if (best == null) {
                return;
            }
            queue.remove();
            Candidate winner = best.candidate;
            boolean fresh = winner.type >= 0;
            if (fresh) {
                ledger.hosts.checkSize(
                        (step + 1) * ledger.hosts.types().get(winner.type).hostsPerLaunch(), winner.type);
            }
            steps.add(new Step(fresh ? -1 : winner.hosts.remove(), winner.type, best, fresh ? peek() : null));
            if (fresh ? --winner.launchable > 0 : !winner.hosts.isEmpty()) {
                // A type that was just used goes to the end of the list.
                winner.position = fresh ? ledger.hosts.types().size() + (int) step : winner.hosts.element();
                queue.add(new Queued(best, winner.position));
            } else {
                winner.current = null;
            }
            consume(best.taken);
        }
    }

    private @Nullable Fill peek() {
        while (!queue.isEmpty() && !queue.element().fill.isCurrent()) {
            queue.remove();
        }
        return queue.isEmpty() ? null : queue.element().fill;
    }

    private void consume(Takers taken) {
        for (int at = 0; at < taken.size; at += 2) {
            left[taken.pairs[at]] -= taken.pairs[at + 1];
            unplaced -= taken.pairs[at + 1];
        }
        for (int at = 0; at < taken.size && unplaced > 0; at += 2) {
            PriorityQueue<Claim> waiting = claims.get(taken.pairs[at]);
            while (!waiting.isEmpty() && waiting.element().count > left[taken.pairs[at]]) {
                Fill outdated = waiting.remove().fill;
                if (outdated.isCurrent()) {
                    fill(outdated.candidate);
                }
            }
        }
    }

    private void fill(Candidate candidate) {
        int[] takers = candidate.takers.pairs;
        while (candidate.firstLive < candidate.takers.size && left[takers[candidate.firstLive]] == 0) {
            candidate.firstLive += 2;
        }
        candidate.current = null;
        if (candidate.firstLive == candidate.takers.size) {
            return;
        }
        SchedulingNode slot = candidate.slot.copy();
        Takers taken = new Takers();
        for (int at = candidate.firstLive; at < candidate.takers.size && !(onePerNode && taken.size > 0); at += 2) {
            int request = takers[at];
            int count = left[request] == 0
                    ? 0
                    : slot.take(reaches.get(request).amounts, onePerNode ? 1 : left[request], takers[at + 1]);
            if (count > 0) {
                taken.add(request, count);
            }
        }
        Fill fill = new Fill(candidate, slot, taken);
        candidate.current = fill;
        queue.add(new Queued(fill, candidate.position));
        for (int at = 0; at < taken.size; at += 2) {
            claims.get(taken.pairs[at]).add(new Claim(fill, taken.pairs[at + 1]));
        }
    }
}

package dev.berth.engine.python;

import dev.berth.engine.finding.Finding;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import dev.berth.engine.python.interpreter.ValuePlace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What a program has asked for so far, and what of it has ended. */
final class RayRequestLog {
    /**
     * Code that was not read.
     *
     * @param saysHowToSupply whether {@code why} also tells the user how Berth can read it
     */
    record Gap(ValuePlace at, String why, boolean saysHowToSupply) {}

    static final int MOST = 1_000;

    final List<RayRequest> all = new ArrayList<>();
    final Map<String, Gap> gaps = new LinkedHashMap<>();
    /** Faults of the program as a whole. */
    final List<Finding> remarks = new ArrayList<>();
    /** The roots of the files that this program, or another of the same inputs, has read. */
    final Collection<SyntaxNode> modules;

    /** How many copies of the code run, as a deployment's replicas do. */
    int copies = 1;

    private final Map<List<Object>, RayRequest> latest = new HashMap<>();
    private final Set<RayRequest> unawaited = new LinkedHashSet<>();
    private long calls;
    private long lastLasting = -1;

    RayRequestLog(Collection<SyntaxNode> modules) {
        this.modules = modules;
    }

    long calls() {
        return calls;
    }

    void gap(ValuePlace at, String why) {
        add(new Gap(at, why, false));
    }

    void suppliableGap(ValuePlace at, String whyAndHow) {
        add(new Gap(at, whyAndHow, true));
    }

    private void add(Gap gap) {
        if (gaps.size() < InputLimits.ERRORS) {
            gaps.putIfAbsent(gap.at.location() + gap.why, gap);
        }
    }

    /** Returns the request that the call is counted in. */
    RayRequest add(Interpreter run, RayRequest call) {
        // Work that may not happen is kept apart by its line: the branches of an `if` do not add up.
        List<Object> key = Arrays.asList(
                call.kind,
                call.name,
                call.group,
                run.possible == null ? null : call.at,
                call.isCounted() ? ArgumentConverter.shape(run, new TracedValue(call.arguments, call.at), 0) : call);
        RayRequest request = latest.get(key);
        if (request == null || (request.possible == null && request.ended <= lastLasting)) {
            request = call;
            request.born = calls;
            request.possible = run.possible;
            request.loopLength = run.loopLength;
            if (all.size() < MOST) {
                all.add(request);
                latest.put(key, request);
            } else {
                gap(all.get(MOST - 1).at, "the program asks for more than " + MOST + " different things");
            }
            lastLasting = request.isTask() ? lastLasting : calls;
        } else if (request.alive == request.count) {
            request.bundles.addAll(call.bundles);
        }
        request.revived = request.alive == 0 ? calls : request.revived;
        calls++;
        int units = request.group == null ? copies : 1;
        request.alive = (int) Math.min(InputLimits.UNITS, (long) request.alive + units);
        request.count = Math.max(request.count, request.alive);
        request.ended = RayRequest.NEVER;
        request.repeats = request.repeats != null
                ? request.repeats
                : units > 1 && !request.isCounted()
                        ? new PyUnknown("each replica or worker that runs this", call.at)
                        : run.repeats;
        if (request.isTask()) {
            unawaited.add(request);
        }
        return request;
    }

    /** The program waits for a result, so the tasks that it has started come before what it starts next. */
    void awaited() {
        unawaited.forEach(task -> task.ended = calls);
        unawaited.clear();
    }

    /** Ends one unit. */
    void end(Interpreter run, RayRequest request, ValuePlace at) {
        PyUnknown unsure = run.possible != null && request.possible == null
                ? run.possible
                : run.repeats != null && request.repeats == null ? run.repeats : null;
        request.alive = Math.max(0, request.alive - (unsure != null ? 0 : request.group == null ? copies : 1));
        if (request.alive > 0) {
            request.mayEnd = unsure != null ? unsure : new PyUnknown("which of them are ended", at);
            return;
        }
        if (request.repeats != null && request.repeats.equals(run.repeats)) {
            // It ends in the turn that starts it.
            request.repeats = null;
        }
        endAll(each -> each.equals(request) || request.equals(each.group));
    }

    void endAll(Predicate<RayRequest> which) {
        for (RayRequest request : all) {
            if (request.ended == RayRequest.NEVER && which.test(request)) {
                request.alive = 0;
                request.mayEnd = null;
                request.ended = calls;
            }
        }
    }

    /** Ends what was started from a moment on. */
    void endSince(long start) {
        endAll(each -> each.revived >= start);
    }

    /** Something of a kind ends, and it is unknown which. */
    void mayEnd(String kind, PyUnknown why) {
        all.stream().filter(each -> each.kind.equals(kind) && each.alive > 0).forEach(each -> each.mayEnd = why);
    }

    /** See {@link Interpreter.Host#exclusive}. */
    void exclusive(long from, long to) {
        all.stream()
                .filter(each -> each.born >= from && each.born < to)
                .forEach(each -> each.ended = Math.min(each.ended, to));
    }
}

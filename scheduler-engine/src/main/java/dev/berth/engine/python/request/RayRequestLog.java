package dev.berth.engine.python.request;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.engine.cluster.Resources;
import dev.berth.engine.finding.Finding;
import dev.berth.engine.input.InputLimits;
import dev.berth.engine.python.interpreter.Interpreter;
import dev.berth.engine.python.interpreter.InterpreterHost;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Records the tasks, actors and placement groups that a Python program requests, in order, and when each of them ends. */
public final class RayRequestLog {
    /**
     * Code that Berth could not evaluate and that may start more work. Each one becomes a warning.
     *
     * @param saysHowToSupply whether {@code why} already tells the user what to do, so that no generic advice is appended
     */
    public record Gap(PyValueLocation at, String why, boolean saysHowToSupply) {}

    public static final int MOST = 1_000;

    public final List<RayRequest> all = new ArrayList<>();
    public final Map<String, Gap> gaps = new LinkedHashMap<>();
    /** Findings about the program as a whole, rather than about one of its requests. */
    public final List<Finding> remarks = new ArrayList<>();
    /** The syntax trees of the Python files read so far, shared by all programs of the same scenario. */
    public final Collection<SyntaxNode> modules;

    /** How many processes run the code being evaluated, such as a Serve deployment's replicas. Each request is multiplied by this. */
    public int copies = 1;

    /**
     * The resources that a job reserves for its driver, such as {@code entrypoint_num_cpus}; null for a script that is
     * not run as a job.
     */
    public @Nullable Resources driverResources;

    /** Whether the program is connected to another Ray than the planned cluster, so that its requests are not recorded. */
    public boolean isConnectedElsewhere;

    /** The {@code pip} list of the program's runtime environment, as it is written. */
    public List<String> pipRequirements = List.of();

    /** For each task whose body is being evaluated, the innermost first, the most of each request that were alive during it. */
    private final Deque<Map<RayRequest, Integer>> peaksOfOpenTasks = new ArrayDeque<>();

    private final Map<List<Object>, RayRequest> latest = new HashMap<>();
    private final Set<RayRequest> unawaited = new LinkedHashSet<>();
    /**
     * Maps a call's source location and arguments to the request that it was recorded in, so that evaluating a loop's
     * body again does not count the same call twice.
     */
    private final Map<List<Object>, RayRequest> bySite = new HashMap<>();

    private final Deque<BranchRequestMerger> forks = new ArrayDeque<>();

    /**
     * When a branch's condition is unknown, only one of its arms runs, so the requests of all arms but one are marked
     * as ended to keep their needs from adding up. This list holds those requests until the program makes its first
     * request after the branch. They are then marked as running again, because the new request must fit beside the work
     * of whichever arm ran.
     */
    private final List<RayRequest> hiddenByOtherBranch = new ArrayList<>();

    /**
     * The number of the program's calls so far that requested work. It serves as a logical clock: each request's start
     * and end time is a value of this counter.
     */
    private long calls;

    /**
     * The value of {@code calls} when the most recent new request for long-lived work was recorded: anything other than
     * tasks, such as an actor or a placement group. It is -1 if there is none.
     */
    private long lastLasting = -1;

    /**
     * Set when the program calls {@code ray.shutdown}, and cleared at its next Ray request, which marks the earlier
     * actors, placement groups and TPU slices as possibly ended.
     */
    private @Nullable PyUnknown pendingShutdown;

    public RayRequestLog(Collection<SyntaxNode> modules) {
        this.modules = modules;
    }

    public long calls() {
        return calls;
    }

    public void gap(PyValueLocation at, String why) {
        add(new Gap(at, why, false));
    }

    public void suppliableGap(PyValueLocation at, String whyAndHow) {
        add(new Gap(at, whyAndHow, true));
    }

    private void add(Gap gap) {
        if (gaps.size() < InputLimits.ERRORS) {
            gaps.putIfAbsent(gap.at.location() + gap.why, gap);
        }
    }

    /**
     * Records a call that requests Ray work, and returns its request. Tasks or actors with the same name and options as
     * an earlier request raise that request's count instead, and that one is returned.
     */
    public RayRequest add(Interpreter interpreter, RayRequest call) {
        if (isConnectedElsewhere) {
            return call;
        }
        PyUnknown shutdown = pendingShutdown;
        if (shutdown != null) {
            List.of("actor", "placement_group", "tpu_slice").forEach(kind -> mayEnd(kind, shutdown));
            pendingShutdown = null;
        }
        Object shape = PythonToDocumentConverter.shape(interpreter, new TracedValue(call.arguments, call.at), 0);
        List<Object> site = Arrays.asList(call.at, call.kind, call.name, call.group, shape);
        RayRequest earlierPass = interpreter.branches.isReplaying() ? bySite.get(site) : null;
        if (earlierPass != null) {
            earlierPass.repeats =
                    requireNonNullElse(earlierPass.repeats, requireNonNull(interpreter.branches.repeats()));
            return earlierPass;
        }
        if (forks.stream().noneMatch(BranchRequestMerger::hasEarlierRequests)) {
            hiddenByOtherBranch.forEach(hidden -> hidden.ended = hidden.alive > 0 ? RayRequest.NEVER : hidden.ended);
            hiddenByOtherBranch.clear();
        }
        // Equal requests are merged, but one under an unknown condition is never merged with one that is certain to be
        // made.
        List<Object> key = Arrays.asList(
                call.kind,
                call.name,
                call.group,
                interpreter.branches.possible() == null,
                call.isCounted() ? shape : call);
        RayRequest request = latest.get(key);
        if (request == null || (request.possible == null && request.ended <= lastLasting)) {
            request = call;
            request.born = calls;
            request.possible = interpreter.branches.possible();
            request.loopLength = interpreter.loopLength;
            if (all.size() < MOST) {
                all.add(request);
                latest.put(key, request);
            } else {
                gap(
                        all.get(MOST - 1).at,
                        "the program asks for more than " + MOST
                                + " different kinds of tasks, actors and placement groups");
            }
            lastLasting = request.isTask() ? lastLasting : calls;
        } else if (request.alive == request.count) {
            request.bundles.addAll(call.bundles);
        }
        bySite.put(site, request);
        request.revived = request.alive == 0 ? calls : request.revived;
        calls++;
        int units = request.group == null ? copies : 1;
        setAlive(request, (int) Math.min(InputLimits.UNITS, (long) request.alive + units));
        request.count = Math.max(request.count, request.alive);
        request.ended = RayRequest.NEVER;
        if (request.repeats == null) {
            request.repeats = units > 1 && !request.isCounted()
                    ? new PyUnknown("how many replicas or workers make this call", call.at)
                    : interpreter.branches.repeats();
        }
        if (request.isTask()) {
            unawaited.add(request);
            if (!peaksOfOpenTasks.isEmpty()) {
                peaksOfOpenTasks.element().merge(request, request.alive, Math::max);
            }
        }
        return request;
    }

    /** Call before evaluating a task's body, and {@link #leaveTask} after it. */
    public void enterTask() {
        peaksOfOpenTasks.push(new LinkedHashMap<>());
    }

    /**
     * A task's body is evaluated to its end at once, although it really runs beside the other tasks. So the most tasks that it had
     * under way count as alive again. Returns those, which the caller ends once the program has waited for this task.
     */
    public Map<RayRequest, Integer> leaveTask() {
        Map<RayRequest, Integer> held = new LinkedHashMap<>();
        peaksOfOpenTasks.pop().forEach((child, peak) -> {
            if (peak > child.alive) {
                held.put(child, peak - child.alive);
                setAlive(child, peak);
            }
            if (!peaksOfOpenTasks.isEmpty()) {
                peaksOfOpenTasks.element().merge(child, peak, Math::max);
            }
        });
        return held;
    }

    /**
     * Records that the program waits for a result, as with {@code ray.get}. All tasks started so far count as finished
     * before its next request.
     */
    public void awaited() {
        unawaited.forEach(task -> task.ended = calls);
        unawaited.clear();
    }

    /**
     * Ends one actor or placement group of a request, as {@code ray.kill} or {@code remove_placement_group} does.
     * Ending a placement group also ends the work inside it.
     */
    public void end(Interpreter interpreter, RayRequest request, PyValueLocation at) {
        PyUnknown unsure = request.possible == null ? interpreter.branches.possible() : null;
        if (unsure == null && request.repeats == null) {
            unsure = interpreter.branches.repeats();
        }
        int units = request.group == null ? copies : 1;
        setAlive(request, Math.max(0, request.alive - (unsure == null ? units : 0)));
        if (request.alive > 0) {
            request.mayEnd = unsure != null
                    ? unsure
                    : new PyUnknown("which of its actors or placement groups the program ends", at);
            return;
        }
        if (request.repeats != null && request.repeats.equals(interpreter.branches.repeats())) {
            // Each loop iteration ends the actors or placement groups that it starts, so they do not accumulate and the
            // unknown number of iterations no longer matters.
            request.repeats = null;
        }
        endAll(each -> each.equals(request) || request.equals(each.group));
    }

    public void endAll(Predicate<RayRequest> which) {
        for (RayRequest request : all) {
            if (request.ended == RayRequest.NEVER && which.test(request)) {
                setAlive(request, 0);
                request.mayEnd = null;
                request.ended = calls;
            }
        }
    }

    /** Marks as ended every request for work that started at or after {@code start}, an earlier value of {@code calls()}. */
    public void endSince(long start) {
        endAll(each -> each.revived >= start);
    }

    /**
     * Records that actors, placement groups and other non-task requests that are still alive may have ended, if they
     * started at {@code start} or later. Time is measured as the number of calls that have requested work so far.
     */
    public void mayEndSince(long start, PyUnknown why) {
        all.stream()
                .filter(each -> each.revived >= start && each.alive > 0 && !each.isTask())
                .forEach(each -> each.mayEnd = why);
    }

    /**
     * Records a call of {@code ray.shutdown}. The program's actors and placement groups are marked as possibly ended
     * only if it requests more work afterwards, since only then does it matter.
     */
    public void shutDown(PyUnknown why) {
        pendingShutdown = why;
    }

    /**
     * Records that every request of this kind, such as {@code actor}, that has not yet ended may have ended now, for
     * the reason {@code why}.
     */
    public void mayEnd(String kind, PyUnknown why) {
        all.stream().filter(each -> each.kind.equals(kind) && each.alive > 0).forEach(each -> each.mayEnd = why);
    }

    /**
     * Sets how many tasks, actors or groups of a request are alive, and saves the old number so that the enclosing
     * branch can restore it for its next arm.
     */
    public void setAlive(RayRequest request, int units) {
        if (!forks.isEmpty()) {
            forks.element().beforeChanging(request);
        }
        request.alive = units;
    }

    /** Starts a branch whose condition is unknown. The requests of its arms are alternatives, and are not added together. */
    public InterpreterHost.Fork fork() {
        BranchRequestMerger ways = new BranchRequestMerger(this);
        forks.push(ways);
        return new InterpreterHost.Fork() {
            @Override
            public void endWay() {
                ways.endWay();
            }

            @Override
            public void join() {
                forks.pop();
                hiddenByOtherBranch.addAll(ways.join());
            }
        };
    }
}

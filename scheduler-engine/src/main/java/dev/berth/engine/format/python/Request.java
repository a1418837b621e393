package dev.berth.engine.format.python;

import dev.berth.engine.format.python.eval.Dict;
import dev.berth.engine.format.python.eval.Node;
import dev.berth.engine.format.python.eval.Place;
import dev.berth.engine.format.python.eval.Unknown;
import dev.berth.engine.format.python.eval.Val;
import dev.berth.engine.format.tree.Value;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Equal calls by which a program asks the cluster for something. */
final class Request {
    static final long NEVER = Long.MAX_VALUE;

    final String kind;
    final String name;
    /** As a scenario names them. */
    final Dict arguments;

    final Node at;

    /** The group that it runs in, and each unit's bundle. */
    @Nullable
    Request group;

    final List<Val> bundles = new ArrayList<>(0);
    /** Where it says so. */
    Place membership;

    /** The entry of a Serve config that overrides its arguments. */
    @Nullable
    Value overrides;
    /** Null for the reader of its kind. */
    @Nullable
    Function<Value, List<Workload>> reader;

    /** The most units that were alive at once. */
    int count;

    int alive;
    /** What gives the length of the loop that makes the calls. */
    @Nullable
    Val loopLength;

    /** Moments are counted in calls. */
    long born;

    long ended = NEVER;
    /** When it last went from no unit to one. */
    long revived;

    /** Why it may not be asked for, why its count is unknown, and why it may end before it is known to. */
    @Nullable
    Unknown possible;

    @Nullable
    Unknown repeats;

    @Nullable
    Unknown mayEnd;

    Request(String kind, String name, Dict arguments, Node at) {
        this.kind = kind;
        this.name = name;
        this.arguments = arguments;
        this.at = at;
        membership = at.fixed();
    }

    boolean isTask() {
        return kind.equals("task");
    }

    boolean isCounted() {
        return isTask() || kind.equals("actor");
    }
}

package dev.berth.engine.python;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.interpreter.PyDict;
import dev.berth.engine.python.interpreter.PyUnknown;
import dev.berth.engine.python.interpreter.SyntaxNode;
import dev.berth.engine.python.interpreter.TracedValue;
import dev.berth.engine.python.interpreter.ValuePlace;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Equal calls by which a program asks the cluster for something. */
final class RayRequest {
    static final long NEVER = Long.MAX_VALUE;

    final String kind;
    final String name;
    /** As a scenario names them. */
    final PyDict arguments;

    final SyntaxNode at;

    /** The group that it runs in, and each unit's bundle. */
    @Nullable
    RayRequest group;

    final List<TracedValue> bundles = new ArrayList<>(0);
    /** Where it says so. */
    ValuePlace membership;

    /** The entry of a Serve config that overrides its arguments. */
    @Nullable
    DocumentValue overrides;
    /** Null for the reader of its kind. */
    @Nullable
    Function<DocumentValue, List<Workload>> reader;

    /** The most units that were alive at once. */
    int count;

    int alive;
    /** What gives the length of the loop that makes the calls. */
    @Nullable
    TracedValue loopLength;

    /** Moments are counted in calls. */
    long born;

    long ended = NEVER;
    /** When it last went from no unit to one. */
    long revived;

    /** Why it may not be asked for, why its count is unknown, and why it may end before it is known to. */
    @Nullable
    PyUnknown possible;

    @Nullable
    PyUnknown repeats;

    @Nullable
    PyUnknown mayEnd;

    RayRequest(String kind, String name, PyDict arguments, SyntaxNode at) {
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

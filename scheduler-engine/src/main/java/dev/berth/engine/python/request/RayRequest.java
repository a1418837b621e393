package dev.berth.engine.python.request;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.syntax.ValuePlace;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Equal calls by which a program asks the cluster for something. */
public final class RayRequest {
    public static final long NEVER = Long.MAX_VALUE;

    public final String kind;
    public final String name;
    /** As a scenario names them. */
    public final PyDict arguments;

    public final SyntaxNode at;

    /** The group that it runs in, and each unit's bundle. */
    @Nullable
    public RayRequest group;

    public final List<TracedValue> bundles = new ArrayList<>(0);
    /** Where it says so. */
    public ValuePlace membership;

    /** The entry of a Serve config that overrides its arguments. */
    @Nullable
    public DocumentValue overrides;
    /** Null for the reader of its kind. */
    @Nullable
    public Function<DocumentValue, List<Workload>> reader;

    /** The most units that were alive at once. */
    public int count;

    public int alive;
    /** What gives the length of the loop that makes the calls. */
    @Nullable
    public TracedValue loopLength;

    /** Moments are counted in calls. */
    public long born;

    public long ended = NEVER;
    /** When it last went from no unit to one. */
    public long revived;

    /** Why it may not be asked for, why its count is unknown, and why it may end before it is known to. */
    @Nullable
    public PyUnknown possible;

    @Nullable
    public PyUnknown repeats;

    @Nullable
    public PyUnknown mayEnd;

    public RayRequest(String kind, String name, PyDict arguments, SyntaxNode at) {
        this.kind = kind;
        this.name = name;
        this.arguments = arguments;
        this.at = at;
        membership = at.fixed();
    }

    public boolean isTask() {
        return kind.equals("task");
    }

    public boolean isCounted() {
        return isTask() || kind.equals("actor");
    }
}

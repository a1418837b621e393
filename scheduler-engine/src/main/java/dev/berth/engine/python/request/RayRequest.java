package dev.berth.engine.python.request;

import dev.berth.engine.format.document.DocumentValue;
import dev.berth.engine.python.syntax.PyValueLocation;
import dev.berth.engine.python.syntax.SyntaxNode;
import dev.berth.engine.python.value.PyDict;
import dev.berth.engine.python.value.PyUnknown;
import dev.berth.engine.python.value.TracedValue;
import dev.berth.engine.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a program asks the cluster for in one call, or in several calls with equal arguments. */
public final class RayRequest {
    public static final long NEVER = Long.MAX_VALUE;

    public final String kind;
    public final String name;
    /** The arguments, under the keys that a scenario uses for this kind. */
    public final PyDict arguments;

    public final SyntaxNode at;

    /** The placement group that it runs in. */
    @Nullable
    public RayRequest group;

    /** The bundle index of each unit in that group. */
    public final List<TracedValue> bundles = new ArrayList<>(0);
    /** Where the program names that group. */
    public PyValueLocation membership;

    /** The entry of a Serve config that overrides its arguments. */
    @Nullable
    public DocumentValue overrides;
    /** Converts the arguments to workloads. If null, the scenario reader of its kind does. */
    @Nullable
    public Function<DocumentValue, List<Workload>> reader;

    /** The most units that were alive at once. */
    public int count;

    public int alive;
    /** The value that gives the length of the loop around the calls. A fix edits it to change the count. */
    @Nullable
    public TracedValue loopLength;

    /** When it was first asked for, by the clock of {@link RayRequestLog#calls}. */
    public long born;

    public long ended = NEVER;
    /** When it last went from no unit to one. */
    public long revived;

    /** Why the program may never make the call; null if it surely does. */
    @Nullable
    public PyUnknown possible;

    /** Why the number of calls is unknown; null if it is known. */
    @Nullable
    public PyUnknown repeats;

    /** Why it may end earlier than {@link #ended} says; null if it does not. */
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
